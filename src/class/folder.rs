//! How an output folder is told from any other.

use std::path::Path;

pub const STORE: &str = ".mazegrade-store";
pub const RUN_LOCK: &str = "lock";

pub fn is_output_folder(folder: &Path) -> bool {
    folder.join(STORE).join(RUN_LOCK).is_file()
}
