//! The HTTP service, as a client sees it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

use serde_json::Value;
use tersely::Tersely;

struct Service {
    process: Child,
    address: String,
}

impl Service {
    fn start(model: &std::path::Path) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_service"));
        let mut process = command.arg(model).stdout(Stdio::piped()).spawn().unwrap();
        let line = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { process, address: line.strip_prefix("Listening on ").unwrap().to_owned() }
    }

    fn post(&self, path: &str, body: impl AsRef<[u8]>) -> (u16, Value) {
        let (mut stream, body) = (TcpStream::connect(&self.address).unwrap(), body.as_ref());
        write!(stream, "POST {path} HTTP/1.0\r\nContent-Length: {}\r\n\r\n", body.len()).unwrap();
        stream.write_all(body).unwrap();
        let mut answer = String::new();
        stream.read_to_string(&mut answer).unwrap();
        let (head, body) = answer.split_once("\r\n\r\n").unwrap();
        (head.split(' ').nth(1).unwrap().parse().unwrap(), serde_json::from_str(body).unwrap())
    }
}

impl Drop for Service {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).unwrap();
    }
}

#[test]
fn it_routes_reloads_and_outlives_bad_input() {
    let (texts, _) = tersely_examples::support_messages().unwrap();
    let fit = Tersely::builder().topics(8).build().unwrap().fit(&texts).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("model.tersely");
    fit.model().save(&file).unwrap();
    let service = Service::start(&file);
    assert!(service.address.starts_with("127.0.0.1:"));

    let route = |row: usize| {
        let topic = fit.assignments()[row].topic().unwrap();
        assert_eq!(service.post("/route", &texts[row]).1[0]["topic"], topic.0);
    };
    std::thread::scope(|scope| (0..8).for_each(|row| drop(scope.spawn(move || route(row)))));

    let status_of_new_word = || service.post("/route", "zeppelin").1[0]["status"].clone();
    let news: Vec<String> = texts[..20].iter().map(|text| format!("{text} zeppelin")).collect();
    fit.model().update(&news).unwrap().model().save(&file).unwrap();
    assert_eq!(status_of_new_word(), "unknown");
    assert_eq!(service.post("/reload", "").0, 200);
    assert_eq!(status_of_new_word(), "ok");

    std::fs::write(&file, "no model").unwrap();
    assert_eq!(service.post("/reload", "").0, 500);
    assert_eq!(service.post("/route", [0xff]).0, 400);
    assert_eq!(service.post("/route", vec![b'a'; (1 << 20) + 1]).0, 413);
    assert_eq!(service.post("/", "").0, 404);
    assert_eq!(status_of_new_word(), "ok");
}
