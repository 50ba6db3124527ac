use super::*;
use std::collections::BTreeSet;

#[test]
fn the_seed_decides_time_and_entropy() {
    let built = Built::new(include_str!("pinning.cpp"));
    let printed = |mode, seed, force| {
        let finished =
            built.launcher.run(&Command { pin: Some(Pin { seed, force }), ..built.command(mode) }).unwrap();
        assert_eq!(finished.end, End::Exited(0), "{mode}");
        finished.output
    };

    let runs: Vec<String> = (0..12).map(|seed| printed("sources", seed, false)).collect();
    assert_eq!(runs, (0..12).map(|seed| printed("sources", seed, false)).collect::<Vec<_>>());
    for source in 0..10 {
        let values: BTreeSet<_> = runs.iter().map(|run| run.split(' ').nth(source)).collect();
        assert_eq!(values.len(), 12, "source {source}");
    }

    for mode in ["unseeded", "constant"] {
        assert_eq!(printed(mode, 1, false), printed(mode, 2, false), "{mode}");
        assert_ne!(printed(mode, 1, true), printed(mode, 2, true), "{mode}");
        assert_eq!(printed(mode, 1, true), printed(mode, 1, true), "{mode}");
    }

    assert_eq!(printed("minute", 1, false), "first second 60");

    let (mut child, _) = built.spawn("clock");
    let pauses: Vec<f64> = (0..50).map(|_| child.send("").unwrap().text.parse().unwrap()).collect();
    assert!(pauses.iter().all(|pause| (1.0..3.001).contains(pause)), "{pauses:?}");
    assert!(pauses.iter().any(|&pause| pause < 1.5) && pauses.iter().any(|&pause| pause > 2.5));
}
