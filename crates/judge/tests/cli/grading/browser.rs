//! Headless Chromium, driven over its DevTools pipe.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::support::{Desk, lacks, wait_until};

const FLAGS: [&str; 11] = [
    "--headless",
    "--remote-debugging-pipe",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    // Otherwise a busy machine can lose the input to a new page, or have the page given up as hung.
    "--allow-pre-commit-input",
    "--disable-hang-monitor",
    "--host-resolver-rules=MAP * ~NOTFOUND",
];

pub(super) struct Browser {
    child: Child,
    replies: BufReader<ChildStdout>,
    session: Option<Value>,
    calls: u64,
    folder: PathBuf,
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
            folder: desk.path(""),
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
        browser.resize(1280, 760);
        Some(browser)
    }

    /// Calls a method of the DevTools protocol.
    pub(super) fn call(&mut self, method: &str, params: Value) -> Value {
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
        self.leave(|it| drop(it.call("Page.navigate", json!({ "url": url }))));
    }

    /// Waits until a page whose address ends like this has loaded.
    pub(super) fn await_page(&mut self, ending: &str) {
        let is_there = format!(
            "decodeURI(location.href).endsWith({ending:?}) && document.readyState === 'complete'"
        );
        self.await_truth(&is_there);
        self.await_frame();
    }

    /// Waits until the page is drawn. Rows that come into sight are laid out only then.
    pub(super) fn await_frame(&mut self) {
        self.eval(
            "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))",
        );
    }

    /// Waits until the script gives true. Between two pages it gives nothing.
    pub(super) fn await_truth(&mut self, script: &str) {
        wait_until(script, || self.eval(script) == true);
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

    /// The text that the page shows.
    pub(super) fn text(&mut self) -> String {
        let text = self.eval("document.body.innerText");
        text.as_str().unwrap().to_owned()
    }

    /// The address from the file's name on, with its escapes undone.
    pub(super) fn address(&mut self) -> String {
        let address = self.eval(
            "decodeURIComponent(location.pathname.split('/').pop() + location.search + location.hash)",
        );
        address.as_str().unwrap().to_owned()
    }

    /// Does something that leaves the page, and waits for the next one.
    pub(super) fn leave(&mut self, action: impl FnOnce(&mut Self)) {
        // A page that the browser kept for Back is shown again without being loaded again.
        self.eval(
            "window.isLeft = true; addEventListener('pageshow', () => { window.isLeft = false })",
        );
        action(self);
        self.await_truth("!window.isLeft && document.readyState === 'complete'");
        self.await_frame();
    }

    pub(super) fn back(&mut self) {
        let history = self.call("Page.getNavigationHistory", json!({}));
        let last = history["currentIndex"].as_u64().unwrap() as usize - 1;
        let entry = json!({ "entryId": history["entries"][last]["id"] });
        self.leave(|it| drop(it.call("Page.navigateToHistoryEntry", entry)));
    }

    pub(super) fn reload(&mut self) {
        self.leave(|it| drop(it.call("Page.reload", json!({}))));
    }

    /// Sets the size of the window, in CSS pixels.
    pub(super) fn resize(&mut self, width: u32, height: u32) {
        self.call(
            "Emulation.setDeviceMetricsOverride",
            json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": false }),
        );
    }

    /// The start of each element that makes the page scroll sideways, with every section open.
    pub(super) fn overflow(&mut self) -> Vec<String> {
        serde_json::from_value(self.eval(include_str!("overflow.js"))).unwrap()
    }

    /// Presses a key such as `Enter`, `Shift+Tab` or `ArrowDown`, or the key of one letter.
    pub(super) fn press(&mut self, key: &str) {
        const SHIFT: u32 = 8;
        let (modifiers, key) = key
            .strip_prefix("Shift+")
            .map_or((0, key), |it| (SHIFT, it));
        let (code, text) = match key {
            "Tab" => (9, ""),
            "Enter" => (13, "\r"),
            "Escape" => (27, ""),
            "End" => (35, ""),
            "Home" => (36, ""),
            "ArrowLeft" => (37, ""),
            "ArrowUp" => (38, ""),
            "ArrowRight" => (39, ""),
            "ArrowDown" => (40, ""),
            letter => (0, letter),
        };
        for kind in ["keyDown", "keyUp"] {
            self.call(
                "Input.dispatchKeyEvent",
                json!({ "type": kind, "key": key, "text": text, "windowsVirtualKeyCode": code, "modifiers": modifiers }),
            );
        }
    }

    /// Enters text as an input method does.
    pub(super) fn type_text(&mut self, text: &str) {
        self.call("Input.insertText", json!({ "text": text }));
    }

    /// Clicks the middle of an element with the mouse.
    pub(super) fn click(&mut self, selector: &str) {
        let element = format!("document.querySelector({selector:?})");
        self.eval(&format!("{element}.scrollIntoView({{ block: 'nearest' }})"));
        self.await_frame();
        let place = self.eval(&format!(
            "{{ const box = {element}.getBoundingClientRect(); [box.x + box.width / 2, box.y + box.height / 2] }}"
        ));
        for kind in ["mousePressed", "mouseReleased"] {
            self.call("Input.dispatchMouseEvent", json!({ "type": kind, "x": place[0], "y": place[1], "button": "left", "clickCount": 1 }));
        }
    }

    /// Picks the option of a `<select>` that has this value.
    pub(super) fn choose(&mut self, selector: &str, value: &str) {
        let chosen = self.eval(&format!(
            "{{ const it = document.querySelector({selector:?}); it.value = {value:?}; \
            const chosen = it.value; it.dispatchEvent(new Event('change')); chosen }}"
        ));
        assert_eq!(chosen, value, "{selector} has no such option");
    }

    /// Prints the page on A4, and reads the PDF's text back. Text beyond the paper's edge is lost.
    pub(super) fn printed_text(&mut self) -> String {
        let paper = json!({ "paperWidth": 8.27, "paperHeight": 11.69 });
        let pdf = self.save("Page.printToPDF", paper, &self.folder.join("printed.pdf"));
        let read = Command::new("pdftotext")
            .arg("-layout")
            .args([&pdf, Path::new("-")])
            .output()
            .expect("install pdftotext (Debian: apt install poppler-utils)");
        assert!(read.status.success(), "{read:?}");
        String::from_utf8(read.stdout).unwrap()
    }

    /// Saves what the window shows as a PNG.
    pub(super) fn screenshot(&mut self, file: &Path) {
        self.save("Page.captureScreenshot", json!({}), file);
    }

    fn save(&mut self, method: &str, params: Value, file: &Path) -> PathBuf {
        let reply = self.call(method, params);
        let bytes = BASE64_STANDARD.decode(reply["data"].as_str().unwrap());
        std::fs::write(file, bytes.unwrap()).unwrap();
        file.to_owned()
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // Chromium ends, with its children, when its pipe closes.
        drop(self.child.stdin.take());
        self.child.wait().ok();
    }
}
