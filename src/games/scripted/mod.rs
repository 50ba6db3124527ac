//! Plain scripted scenarios, judged against recorded transcripts.
