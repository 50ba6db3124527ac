//! `mazegrade review`.

mod server;

use super::{Exit, print};
use crate::class::Marking;
use crate::common::error::{Context, Result, anyhow};
use crate::common::{files, text};
use server::Site;
use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::Duration;

/// How soon the files follow a hand edit. It is also the pause in typing after which the large ones are made.
const QUIET: Duration = Duration::from_millis(300);

/// Mark a graded class in the browser
///
/// Each ruling is saved to DIR/overrides.toml as you type it, and the grades, feedback and upload files
/// follow. No student's code runs. Ctrl-C stops it.
#[derive(clap::Args)]
pub struct Arguments {
    /// The output folder of `grade`
    #[arg(default_value = "mazegrade-out")]
    dir: PathBuf,
    /// Only print the address
    #[arg(long)]
    no_open: bool,
}

enum Event {
    Ruled,
    Stop(Result<()>),
}

pub fn run(arguments: Arguments) -> Result<Exit> {
    let marking = Marking::open(&arguments.dir)?;
    let listener = listen(&marking)?;
    let mut token = [0; 16];
    getrandom::fill(&mut token).map_err(|error| anyhow!("cannot make a random address: {error}"))?;
    let (events, inbox) = mpsc::channel();
    let (on_ruling, on_interrupt) = (events.clone(), events.clone());
    let site = Arc::new(Site {
        host: listener.local_addr()?.to_string(),
        token: text::hex(&token),
        class: files::digest_of_parts([arguments.dir.canonicalize()?.as_os_str().as_encoded_bytes()]),
        marking: Mutex::new(marking),
        on_ruling: Box::new(move || drop(on_ruling.send(Event::Ruled))),
    });
    ctrlc::set_handler(move || drop(on_interrupt.send(Event::Stop(Ok(())))))?;
    let served = site.clone();
    std::thread::spawn(move || events.send(Event::Stop(server::serve(served, listener))));

    let (address, folder) = (site.address(), text::safe_line(&arguments.dir.display().to_string()));
    print(&format!("Marking at {address}\nRulings are saved in {folder} as you type them. Ctrl-C stops.\n"))?;
    if !arguments.no_open {
        // A browser in the terminal would not return.
        std::thread::spawn(move || {
            if let Err(error) = webbrowser::open(&address) {
                eprintln!("No browser could be opened ({error}), so open the address yourself.");
            }
        });
    }
    keep_files_current(&site, &inbox)?;
    print(&format!("\nStopped. Your rulings are saved, and the files in {folder} are up to date.\n"))?;
    Ok(Exit::Done)
}

/// On the last port if it is free, since the browser keeps unsaved rulings by port.
fn listen(marking: &Marking) -> Result<TcpListener> {
    let on = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    let listener =
        on(marking.last_port().unwrap_or(0)).or_else(|_| on(0)).context("cannot listen on loopback")?;
    marking.keep_port(listener.local_addr()?.port())?;
    Ok(listener)
}

/// Returns once it is told to stop and has written everything.
fn keep_files_current(site: &Site, inbox: &Receiver<Event>) -> Result<()> {
    let mut last_fault = None;
    loop {
        match inbox.recv_timeout(QUIET) {
            Ok(Event::Ruled) => {}
            Ok(Event::Stop(served)) => return served.and(write_files(site)),
            Err(RecvTimeoutError::Disconnected) => return write_files(site),
            Err(RecvTimeoutError::Timeout) => {
                let fault = write_files(site).err().map(|error| text::safe(&format!("{error:#}")));
                if let Some(fault) = fault.as_ref().filter(|_| fault != last_fault) {
                    eprintln!("warning: nothing more is saved until this is mended: {fault}");
                }
                last_fault = fault;
            }
        }
    }
}

fn write_files(site: &Site) -> Result<()> {
    let refreshed = site.marking().refresh();
    let unreported = site.marking().unreported();
    if let Some((version, edition)) = unreported {
        let reports = edition.reports()?;
        site.marking().write_reports(version, &reports)?;
    }
    refreshed
}
