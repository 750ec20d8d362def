//! A stand-in for the hub, on the loopback address.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

#[derive(Debug, Clone)]
pub(crate) struct Request {
    pub(crate) path: String,
    /// Such requests are not listed, and are answered with no body.
    pub(crate) is_head: bool,
    pub(crate) token: Option<String>,
    /// The first byte that it asks for.
    pub(crate) from: Option<usize>,
    /// The earlier requests for the same path.
    pub(crate) repeats: usize,
}

pub(crate) enum Reply {
    /// A status, more headers, and a body.
    Whole(u16, String, Vec<u8>),
    /// Half of the body, and then the end of the connection.
    CutOff(Vec<u8>),
    /// The same, of what comes after this many bytes.
    CutOffFrom(usize, Vec<u8>),
    /// Half of the body, and then silence.
    Stall(Vec<u8>),
}

pub(crate) struct Mock {
    pub(crate) address: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl Mock {
    pub(crate) fn new(answer: impl Fn(&Request) -> Reply + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = format!("http://{}", listener.local_addr().unwrap());
        let requests = Arc::new(Mutex::new(Vec::new()));
        let log = Arc::clone(&requests);
        std::thread::spawn(move || {
            let mut stalled = Vec::new();
            for mut stream in listener.incoming().flatten() {
                let request = read_request(&stream, &log.lock().unwrap());
                log.lock().unwrap().extend((!request.is_head).then(|| request.clone()));
                match answer(&request) {
                    Reply::Whole(status, headers, body) if request.is_head => {
                        send(&mut stream, status, &headers, &body, 0)
                    }
                    Reply::Whole(status, headers, body) => {
                        send(&mut stream, status, &headers, &body, body.len())
                    }
                    Reply::CutOff(body) => send(&mut stream, 200, "", &body, body.len() / 2),
                    Reply::CutOffFrom(start, body) => {
                        send(&mut stream, 206, "", &body[start..], (body.len() - start) / 2)
                    }
                    Reply::Stall(body) => {
                        send(&mut stream, 200, "", &body, body.len() / 2);
                        stalled.push(stream);
                    }
                }
            }
        });
        Self { address, requests }
    }

    /// Those for paths that end in `file`.
    pub(crate) fn requests(&self, file: &str) -> Vec<Request> {
        let all = self.requests.lock().unwrap();
        all.iter().filter(|request| request.path.ends_with(file)).cloned().collect()
    }
}

fn read_request(stream: &TcpStream, earlier: &[Request]) -> Request {
    let lines = BufReader::new(stream).lines().map_while(Result::ok);
    let lines: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
    let after = |start: &str| lines.iter().find_map(|line| line.strip_prefix(start));
    let path = lines[0].split(' ').nth(1).unwrap().to_owned();
    Request {
        repeats: earlier.iter().filter(|request| request.path == path).count(),
        path,
        is_head: after("HEAD ").is_some(),
        token: after("authorization: Bearer ").map(str::to_owned),
        from: after("range: bytes=").map(|range| range.trim_end_matches('-').parse().unwrap()),
    }
}

fn send(stream: &mut TcpStream, status: u16, headers: &str, body: &[u8], sent: usize) {
    let length = body.len();
    let head = format!(
        "HTTP/1.1 {status} X\r\nconnection: close\r\ncontent-length: {length}\r\n{headers}\r\n"
    );
    // A client that has cancelled is gone.
    drop(stream.write_all(&[head.as_bytes(), &body[..sent]].concat()));
}
