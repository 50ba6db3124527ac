//! Tells Cargo about the folders that the binary embeds.

fn main() {
    println!("cargo::rerun-if-changed=specs");
    println!("cargo::rerun-if-changed=fixtures");
}
