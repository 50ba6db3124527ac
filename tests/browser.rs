//! A headless Chromium, driven over its DevTools pipe.

use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};
use tempfile::TempDir;

/// Only keeps a broken page from hanging the tests.
const PATIENCE: Duration = Duration::from_secs(120);

/// The browser reads commands from descriptor 3 and answers on 4. As root it starts only without its sandbox.
const LAUNCH: &str = r#"
[ "$(id -u)" = 0 ] && set -- "$@" --no-sandbox
exec "$0" --headless --remote-debugging-pipe --disable-gpu --disable-quic --no-first-run \
    --disable-background-networking --disable-component-update --disable-sync "$@" 3<&0 4>&1 </dev/null >/dev/null"#;

pub struct Browser {
    child: Child,
    messages: Receiver<Value>,
    session: Option<Value>,
    calls: u64,
    /// The page's exceptions and dialogs, and what its policy refused.
    pub complaints: Vec<Value>,
    _profile: TempDir,
}

impl Browser {
    pub fn start() -> Self {
        let names = ["chromium", "chromium-browser", "google-chrome"];
        let program =
            names.iter().find_map(|name| which::which(name).ok()).expect("these tests need chromium");
        let profile = TempDir::new().unwrap();
        let mut command = Command::new("sh");
        command
            .args(["-c", LAUNCH])
            .arg(program)
            .arg(format!("--user-data-dir={}", profile.path().display()));
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let answers = BufReader::new(child.stdout.take().unwrap());
        let (sender, messages) = channel();
        std::thread::spawn(move || {
            let mut messages = answers.split(0).map_while(Result::ok);
            messages.try_for_each(|message| sender.send(serde_json::from_slice(&message).unwrap()))
        });
        let mut browser =
            Self { child, messages, session: None, calls: 0, complaints: Vec::new(), _profile: profile };
        let target = browser.call("Target.createTarget", json!({"url": "about:blank"}))["targetId"].take();
        let mut attached =
            browser.call("Target.attachToTarget", json!({"targetId": target, "flatten": true}));
        browser.session = Some(attached["sessionId"].take());
        for domain in ["Page", "Runtime", "Log"] {
            browser.call(&format!("{domain}.enable"), json!({}));
        }
        browser
    }

    pub fn call(&mut self, method: &str, params: Value) -> Value {
        self.calls += 1;
        let mut request = json!({"id": self.calls, "method": method, "params": params});
        if let Some(session) = &self.session {
            request["sessionId"] = session.clone();
        }
        self.child.stdin.as_mut().unwrap().write_all(format!("{request}\0").as_bytes()).unwrap();
        loop {
            let mut message = self.messages.recv_timeout(PATIENCE).expect("chromium did not answer");
            if message["id"] == self.calls {
                assert!(message["error"].is_null(), "{method}: {message}");
                return message["result"].take();
            }
            match message["method"].as_str() {
                Some("Page.javascriptDialogOpening") => panic!("the page opened a dialog: {message}"),
                Some("Runtime.exceptionThrown" | "Log.entryAdded") => self.complaints.push(message),
                _ => {}
            }
        }
    }

    pub fn open(&mut self, page: &Path) {
        self.visit(&format!("file://{}", page.display()));
    }

    pub fn visit(&mut self, address: &str) {
        self.load("Page.navigate", json!({"url": address}));
    }

    pub fn reload(&mut self) {
        self.load("Page.reload", json!({}));
    }

    fn load(&mut self, method: &str, params: Value) {
        self.evaluate("window.isStale = true");
        self.call(method, params);
        self.wait_for("!window.isStale && document.body?.dataset.ready === 'true'");
    }

    #[track_caller]
    pub fn wait_for_text(&mut self, selector: &str, text: &str) {
        let found = format!("[...document.querySelectorAll({})]", json!(selector));
        self.wait_for(&format!(
            "{found}.some(one => !one.closest('[hidden]') && one.textContent.includes({}))",
            json!(text)
        ));
    }

    /// What each field that matches holds.
    pub fn values(&mut self, selector: &str) -> Vec<String> {
        let values = format!("[...document.querySelectorAll({})].map(one => one.value)", json!(selector));
        serde_json::from_value(self.evaluate(&values)).unwrap()
    }

    #[track_caller]
    pub fn evaluate(&mut self, expression: &str) -> Value {
        let mut answer =
            self.call("Runtime.evaluate", json!({"expression": expression, "returnByValue": true}));
        assert!(answer["exceptionDetails"].is_null(), "{expression}: {answer}");
        answer["result"]["value"].take()
    }

    #[track_caller]
    pub fn wait_for(&mut self, condition: &str) {
        let start = Instant::now();
        while self.evaluate(condition) != true {
            let has_hope = start.elapsed() < PATIENCE && self.complaints.is_empty();
            assert!(has_hope, "never true: {condition}\n{:?}", self.complaints);
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    /// The text of each element that matches and is not hidden.
    pub fn texts(&mut self, selector: &str) -> Vec<String> {
        let found = format!("[...document.querySelectorAll({})]", json!(selector));
        let texts =
            format!("{found}.filter(one => !one.closest('[hidden]')).map(one => one.textContent.trim())");
        serde_json::from_value(self.evaluate(&texts)).unwrap()
    }

    pub fn attribute(&mut self, selector: &str, name: &str) -> Value {
        self.evaluate(&format!("document.querySelector({}).getAttribute('{name}')", json!(selector)))
    }

    pub fn focus(&mut self, selector: &str) {
        self.evaluate(&format!("document.querySelector({}).focus()", json!(selector)));
    }

    /// A character, or a key by its name, after `Ctrl+` or `Shift+` if that is held.
    pub fn press(&mut self, key: &str) {
        let (modifiers, key) = match key.split_once('+') {
            Some(("Ctrl", key)) => (2, key),
            Some(("Shift", key)) => (8, key),
            _ => (0, key),
        };
        let (text, code) = match key {
            "Enter" => ("\r", 13),
            "Tab" => ("", 9),
            "Backspace" => ("", 8),
            " " => (" ", 32),
            _ if key.chars().count() == 1 && modifiers == 0 => (key, 0),
            _ => ("", 0),
        };
        for kind in ["keyDown", "keyUp"] {
            let event = json!({"type": kind, "key": key, "text": text, "windowsVirtualKeyCode": code, "modifiers": modifiers});
            self.call("Input.dispatchKeyEvent", event);
        }
    }

    /// Presses each of the keys, which spaces part.
    pub fn keys(&mut self, keys: &str) {
        keys.split(' ').for_each(|key| self.press(key));
    }

    pub fn type_in(&mut self, text: &str) {
        self.call("Input.insertText", json!({"text": text}));
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // Closing its pipe asks the browser to end, which it does unless it is stuck.
        drop(self.child.stdin.take());
        while self.messages.recv_timeout(Duration::from_secs(10)).is_ok() {}
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
