use super::{Reader, reader};
use std::time::Duration;

const OF_OUTPUT: [&str; 6] = ["mouse-race", "food-maze", "room-maze", "scripted", "maze-file", "transcript"];

/// Text that makes a reader work: long lines, many lines, and many near misses of what it looks for.
const FILLERS: [&str; 10] =
    ["x", "\n", "#", "# # #\n", "1 ", "Score: 12\n", "(0, 1) ", "(0, 1)-(1, 1)\n", "\x1b[", "a\r"];

#[test]
fn no_reader_panics_on_a_sample_that_is_cut_short() {
    for name in OF_OUTPUT.into_iter().chain(["java", "cpp", "rust"]) {
        let Reader { read, samples } = reader(name);
        let sample = &samples[0];
        assert!(sample.len() > 100, "{name}");
        for thirds in 0..=3 {
            read(&sample[..sample.len() * thirds / 3]);
        }
    }
}

fn cpu_time_of(work: impl FnOnce()) -> Duration {
    let used = || {
        // The kernel adds up a thread's time when it leaves the CPU.
        std::thread::sleep(Duration::from_micros(100));
        let counts = std::fs::read_to_string("/proc/thread-self/schedstat").unwrap();
        Duration::from_nanos(counts.split(' ').next().unwrap().parse().unwrap())
    };
    let before = used();
    work();
    used() - before
}

/// How many times longer four times the filler takes, at 256 KB or at the first size that takes 0.2 s.
fn growth(read: &dyn Fn(&[u8]), (before, after): (&[u8], &[u8]), filler: &str) -> f64 {
    let mut times = Vec::new();
    for size in [1 << 10, 4 << 10, 16 << 10, 64 << 10, 256 << 10] {
        let input = [before, filler.repeat(size / filler.len()).as_bytes(), after].concat();
        times.push(cpu_time_of(|| read(&input)).as_secs_f64());
        if times.len() > 1 && times[times.len() - 1] > 0.2 {
            break;
        }
    }
    times[times.len() - 1] / times[times.len() - 2]
}

/// Linear time gives 4, and quadratic time 16.
#[test]
#[ignore = "a measurement, for Linux: cargo test --lib reading_time -- --ignored --nocapture"]
fn reading_time_grows_linearly() {
    let mut steep = Vec::new();
    for name in OF_OUTPUT {
        let Reader { read, samples } = reader(name);
        let sample = &samples[0];
        let mut steepest = 0.0_f64;
        for filler in FILLERS {
            for place in [0, sample.len() / 2] {
                let growth = growth(&read, sample.split_at(place), filler);
                steepest = steepest.max(growth);
                if growth > 7.0 {
                    steep.push(format!("{name}: {growth:.1} times with {filler:?} at byte {place}"));
                }
            }
        }
        println!("{name}: at most {steepest:.1} times the CPU time for 4 times the text");
    }
    assert!(steep.is_empty(), "{steep:#?}");
}
