//! What a seed decides about a run's clock and entropy. The shim, in `shim/`, does the rest.

use serde::{Deserialize, Serialize};

/// The virtual clock counts nanoseconds.
pub const SECOND: u64 = 1_000_000_000;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Pin {
    pub seed: u64,
    /// Also seeds `rand` where the program does not.
    pub force: bool,
}

/// Both clocks start in the real past, so that a timeout which reaches the kernel is over at once.
impl Pin {
    /// The monotonic clock at the start.
    pub(super) fn uptime(self) -> u64 {
        SECOND + mix(self.seed, 1) % (60 * SECOND)
    }

    /// The date when the monotonic clock was 0.
    pub(super) fn epoch(self) -> u64 {
        1_000_000_000 * SECOND + mix(self.seed, 2) % (600_000_000 * SECOND)
    }

    pub(super) fn entropy_seed(self) -> u64 {
        mix(self.seed, 3)
    }

    pub(super) fn typing_seed(self) -> u64 {
        mix(self.seed, 4)
    }

    /// A line takes from 1 to 3 seconds to type. The first is line 1.
    pub(super) fn typing_time(self, line: u64) -> u64 {
        SECOND + mix(self.typing_seed(), line) % (2 * SECOND)
    }
}

/// The numbers of SplitMix64, by position.
fn mix(seed: u64, position: u64) -> u64 {
    let mut value = seed.wrapping_add((position + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15));
    value = (value ^ value >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    value = (value ^ value >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    value ^ value >> 31
}
