//! Headless Chromium, driven over its DevTools pipe.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

use crate::support::{Desk, lacks, wait_until};

const FLAGS: [&str; 9] = [
    "--headless",
    "--remote-debugging-pipe",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND",
];

pub(super) struct Browser {
    child: Child,
    replies: BufReader<ChildStdout>,
    session: Option<Value>,
    calls: u64,
    /// What the pages have thrown, logged as an error, or asked of anything but a file.
    pub(super) complaints: Vec<Value>,
}

impl Browser {
    /// Starts the browser that `CHROMIUM` names, or else `chromium`.
    pub(super) fn start(desk: &Desk) -> Option<Self> {
        let program = std::env::var("CHROMIUM").unwrap_or("chromium".into());
        if Command::new(&program).arg("--version").output().is_err() {
            lacks("install Chromium (Debian: apt install chromium), or set CHROMIUM");
            return None;
        }
        let is_root = desk.path("").metadata().unwrap().uid() == 0;
        // The pipe is descriptors 3 and 4.
        let mut child = Command::new("sh")
            .args([
                "-c",
                "exec \"$@\" 3<&0 4>&1 </dev/null >/dev/null 2>&1",
                "sh",
                &program,
            ])
            .args(FLAGS)
            .arg(format!(
                "--user-data-dir={}",
                desk.path("profile").display()
            ))
            .args(is_root.then_some("--no-sandbox"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let replies = BufReader::new(child.stdout.take().unwrap());
        let mut browser = Self {
            child,
            replies,
            session: None,
            calls: 0,
            complaints: Vec::new(),
        };
        let target =
            browser.call("Target.createTarget", json!({ "url": "about:blank" }))["targetId"].take();
        browser.session = Some(
            browser.call(
                "Target.attachToTarget",
                json!({ "targetId": target, "flatten": true }),
            )["sessionId"]
                .take(),
        );
        for domain in ["Runtime", "Log", "Network"] {
            browser.call(&format!("{domain}.enable"), json!({}));
        }
        browser.call(
            "Emulation.setDeviceMetricsOverride",
            json!({ "width": 1280, "height": 760, "deviceScaleFactor": 1, "mobile": false }),
        );
        Some(browser)
    }

    fn call(&mut self, method: &str, params: Value) -> Value {
        self.calls += 1;
        let mut request = json!({ "id": self.calls, "method": method, "params": params });
        if let Some(session) = &self.session {
            request["sessionId"] = session.clone();
        }
        self.child
            .stdin
            .as_mut()
            .unwrap()
            .write_all(format!("{request}\0").as_bytes())
            .unwrap();
        loop {
            let mut bytes = Vec::new();
            self.replies.read_until(0, &mut bytes).unwrap();
            assert_eq!(bytes.pop(), Some(0), "Chromium ended during {method}");
            let mut message: Value = serde_json::from_slice(&bytes).unwrap();
            if message["id"] == self.calls {
                return message["result"].take();
            }
            let leaves = message["params"]["request"]["url"]
                .as_str()
                .is_some_and(|url| !url.starts_with("file:") && !url.starts_with("data:"));
            if leaves
                || message["method"] == "Runtime.exceptionThrown"
                || message["params"]["entry"]["level"] == "error"
            {
                self.complaints.push(message);
            }
        }
    }

    pub(super) fn open(&mut self, page: &Path) {
        let url = format!("file://{}", page.display());
        self.call("Page.navigate", json!({ "url": url }));
        self.await_page(&url);
    }

    /// Waits until a page whose address ends like this has loaded.
    pub(super) fn await_page(&mut self, ending: &str) {
        let is_there = format!(
            "decodeURI(location.href).endsWith({ending:?}) && document.readyState === 'complete'"
        );
        wait_until(ending, || self.eval(&is_there) == true);
    }

    pub(super) fn eval(&mut self, script: &str) -> Value {
        let mut reply = self.call(
            "Runtime.evaluate",
            json!({ "expression": script, "returnByValue": true, "awaitPromise": true }),
        );
        assert!(
            reply.get("exceptionDetails").is_none(),
            "{script}: {reply:#}"
        );
        reply["result"]["value"].take()
    }

    /// Presses `Enter`, `Tab`, `ArrowDown`, or the key of one letter.
    pub(super) fn press(&mut self, key: &str) {
        let (code, text) = match key {
            "Enter" => (13, "\r"),
            "Tab" => (9, ""),
            "ArrowDown" => (40, ""),
            letter => (0, letter),
        };
        for kind in ["keyDown", "keyUp"] {
            self.call(
                "Input.dispatchKeyEvent",
                json!({ "type": kind, "key": key, "text": text, "windowsVirtualKeyCode": code }),
            );
        }
    }

    /// Clicks the middle of an element with the mouse.
    pub(super) fn click(&mut self, selector: &str) {
        let place = self.eval(&format!(
            "{{ const it = document.querySelector({selector:?}); it.scrollIntoView({{ block: 'nearest' }}); \
            const box = it.getBoundingClientRect(); [box.x + box.width / 2, box.y + box.height / 2] }}"
        ));
        for kind in ["mousePressed", "mouseReleased"] {
            self.call("Input.dispatchMouseEvent", json!({ "type": kind, "x": place[0], "y": place[1], "button": "left", "clickCount": 1 }));
        }
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // Chromium ends, with its children, when its pipe closes.
        drop(self.child.stdin.take());
        self.child.wait().ok();
    }
}
