//! The names under which a solution's transcripts are stored.

/// The folder of transcripts, beside the spec.
pub const TRANSCRIPTS: &str = "transcripts";
/// The file in that folder that tells which solution they were recorded from.
pub const SOLUTION_DIGEST: &str = "solution.sha256";

/// `is_for_students` gives that of the other draws, which a student bundle gets.
pub fn transcript_file(scenario: &str, is_for_students: bool) -> String {
    format!("{scenario}{}.txt", if is_for_students { ".students" } else { "" })
}

pub fn transcript_name(scenario: &str, is_for_students: bool) -> String {
    format!("{TRANSCRIPTS}/{}", transcript_file(scenario, is_for_students))
}
