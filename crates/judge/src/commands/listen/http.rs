//! The little of HTTP that the extension speaks: one POST with a JSON body.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::time::{Duration, Instant};

const LARGEST_HEAD: u64 = 16 << 10;
const LARGEST_BODY: u64 = 16 << 20;
/// For a whole request, so that a slow sender cannot keep its place.
const READ_TIMEOUT: Duration = Duration::from_secs(10);
const EXTENSIONS: [&str; 3] = [
    "chrome-extension://",
    "moz-extension://",
    "safari-web-extension://",
];

/// A status line, and words for a person.
#[derive(Debug)]
pub(super) struct Reply {
    pub(super) status: &'static str,
    pub(super) words: String,
}

impl Reply {
    pub(super) fn new(status: &'static str, words: impl Into<String>) -> Self {
        Self {
            status,
            words: words.into(),
        }
    }

    pub(super) fn bad(words: impl Into<String>) -> Self {
        Self::new("400 Bad Request", words)
    }

    /// A sender that has gone needs no reply.
    pub(super) fn send(&self, mut stream: &TcpStream) {
        let (status, length, words) = (self.status, self.words.len() + 1, &self.words);
        let head = "Content-Type: text/plain; charset=utf-8\r\nX-Content-Type-Options: nosniff\r\nConnection: close";
        let _ = stream.set_write_timeout(Some(Duration::from_secs(1)));
        let _ = stream.write_all(
            format!("HTTP/1.1 {status}\r\n{head}\r\nContent-Length: {length}\r\n\r\n{words}\n")
                .as_bytes(),
        );
        // Closing with bytes unread would reset the connection, and the reply with it.
        let _ = stream.shutdown(Shutdown::Write);
        let _ = io::copy(
            &mut Timed::new(stream, Duration::from_secs(1)),
            &mut io::sink(),
        );
    }
}

/// A stream that fails once its time is up.
struct Timed<'a> {
    stream: &'a TcpStream,
    deadline: Instant,
}

impl<'a> Timed<'a> {
    fn new(stream: &'a TcpStream, time: Duration) -> Self {
        Self {
            stream,
            deadline: Instant::now() + time,
        }
    }
}

impl Read for Timed<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let left = self
            .deadline
            .checked_duration_since(Instant::now())
            .ok_or(io::ErrorKind::TimedOut)?;
        self.stream.set_read_timeout(Some(left))?;
        self.stream.read(buffer)
    }
}

/// The body of the request, or `None` if none was begun: browsers open connections ahead of need.
pub(super) fn read_post(mut stream: &TcpStream) -> Result<Option<Vec<u8>>, Reply> {
    let mut reader = BufReader::new(Timed::new(stream, READ_TIMEOUT));
    let mut head = Vec::new();
    while !head.ends_with(b"\n\r\n") && !head.ends_with(b"\n\n") {
        match reader
            .by_ref()
            .take(LARGEST_HEAD - head.len() as u64)
            .read_until(b'\n', &mut head)
        {
            Ok(1..) => {}
            _ if head.is_empty() => return Ok(None),
            _ => {
                return Err(Reply::bad(
                    "the request's head is cut off, or longer than 16 KiB",
                ));
            }
        }
    }
    let mut headers = [httparse::EMPTY_HEADER; 100];
    let mut request = httparse::Request::new(&mut headers);
    request
        .parse(&head)
        .map_err(|error| Reply::bad(format!("this is not HTTP: {error}")))?;
    let length = admit(&request)?;
    if values(&request, "expect").next().is_some() {
        let _ = stream.write_all(b"HTTP/1.1 100 Continue\r\n\r\n");
    }
    let mut body = Vec::new();
    match reader.take(length).read_to_end(&mut body) {
        Ok(read) if read as u64 == length => Ok(Some(body)),
        _ => Err(Reply::bad("the body is cut off")),
    }
}

fn values<'a>(
    request: &'a httparse::Request<'_, '_>,
    name: &'a str,
) -> impl Iterator<Item = String> + 'a {
    let named = request
        .headers
        .iter()
        .filter(move |header| header.name.eq_ignore_ascii_case(name));
    named.map(|header| {
        String::from_utf8_lossy(header.value)
            .trim()
            .to_ascii_lowercase()
    })
}

/// The length of the body, if the request may send one. Any page in the browser can post to this
/// port too: but the browser names the page in `Origin`, lets it send JSON only after asking, and
/// keeps the page's own host in `Host` when its name has been pointed at this machine.
fn admit(request: &httparse::Request<'_, '_>) -> Result<u64, Reply> {
    let forbidden = |words| Err(Reply::new("403 Forbidden", words));
    if values(request, "origin")
        .any(|origin| !EXTENSIONS.iter().any(|scheme| origin.starts_with(scheme)))
    {
        return forbidden("it comes from a web page, not from a browser extension");
    }
    let is_local = |host: &str| {
        let name = host
            .rsplit_once(':')
            .filter(|(_, port)| port.parse::<u16>().is_ok())
            .map_or(host, |(name, _)| name);
        ["localhost", "127.0.0.1", "[::1]"].contains(&name)
    };
    if values(request, "host").any(|host| !is_local(&host)) {
        return forbidden("it is addressed to a host other than localhost");
    }
    if request.method != Some("POST") {
        return Err(Reply::new(
            "405 Method Not Allowed",
            "judge takes only POST here",
        ));
    }
    if values(request, "content-type")
        .next()
        .is_none_or(|kind| kind.split(';').next().map(str::trim) != Some("application/json"))
    {
        return Err(Reply::new(
            "415 Unsupported Media Type",
            "its Content-Type is not application/json",
        ));
    }
    match values(request, "content-length")
        .next()
        .and_then(|length| length.parse().ok())
    {
        None => Err(Reply::new(
            "411 Length Required",
            "it has no Content-Length",
        )),
        Some(length) if length > LARGEST_BODY => Err(Reply::new(
            "413 Content Too Large",
            "its body is larger than 16 MiB",
        )),
        Some(length) => Ok(length),
    }
}
