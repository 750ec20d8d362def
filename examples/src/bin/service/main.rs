//! Routes texts over HTTP, on the loopback address: `service MODEL [PORT]`.
//!
//! | Request | Answer |
//! |---|---|
//! | `POST /route`, with a text on each line | A JSON list with the topic of each |
//! | `POST /reload`, after `tersely update` or an edit | The number of topics now in use |

mod shared;

use std::error::Error;
use std::io::Read;
use std::net::Ipv4Addr;

use serde_json::{Value, json};
use shared::SharedModel;
use tersely::{Assignment, Flag, Model};
use tiny_http::{Header, Method, Request, Response, Server};

const THREADS: usize = 4;
const MOST_BYTES: u64 = 1 << 20;
/// The system chooses a free port.
const ANY_PORT: u16 = 0;

/// A status and its cause.
struct Refusal(u16, String);

fn main() -> Result<(), Box<dyn Error + Send + Sync>> {
    let mut arguments = std::env::args().skip(1);
    let path = arguments.next().ok_or("usage: service MODEL [PORT]")?;
    let port = arguments.next().map_or(Ok(ANY_PORT), |port| port.parse())?;

    let model = SharedModel::open(path.into())?;
    let server = Server::http((Ipv4Addr::LOCALHOST, port))?;
    let json_type: Header = "Content-Type: application/json".parse().or(Err("a bad header"))?;
    println!("Listening on {}", server.server_addr());

    let serve = || {
        for mut request in server.incoming_requests() {
            let (status, body) = match answer(&mut request, &model) {
                Ok(body) => (200, body),
                Err(Refusal(status, cause)) => (status, json!({ "error": cause })),
            };
            let response = Response::from_string(body.to_string()).with_status_code(status);
            if let Err(error) = request.respond(response.with_header(json_type.clone())) {
                eprintln!("could not answer: {error}");
            }
        }
    };
    std::thread::scope(|scope| {
        for _ in 0..THREADS {
            scope.spawn(serve);
        }
    });
    Ok(())
}

fn answer(request: &mut Request, model: &SharedModel) -> Result<Value, Refusal> {
    let failed = |error: tersely::Error| Refusal(500, error.to_string());
    match (request.method(), request.url()) {
        (Method::Post, "/route") => route(&model.current(), &read_body(request)?).map_err(failed),
        (Method::Post, "/reload") => {
            model.reload().map_err(failed)?;
            Ok(json!({ "topics": model.current().topics().len() }))
        }
        _ => Err(Refusal(404, "use POST /route or POST /reload".into())),
    }
}

fn read_body(request: &mut Request) -> Result<String, Refusal> {
    let unreadable = |error: &dyn Error| Refusal(400, error.to_string());
    let mut bytes = Vec::new();
    let mut reader = request.as_reader().take(MOST_BYTES + 1);
    reader.read_to_end(&mut bytes).map_err(|error| unreadable(&error))?;
    if bytes.len() as u64 > MOST_BYTES {
        return Err(Refusal(413, format!("send at most {MOST_BYTES} bytes")));
    }
    String::from_utf8(bytes).map_err(|error| unreadable(&error))
}

fn route(model: &Model, body: &str) -> Result<Value, tersely::Error> {
    let describe = |assignment: &Assignment| {
        let topic = assignment.topic().and_then(|id| model.topic(id));
        json!({
            "status": assignment.status().as_str(),
            "topic": topic.map(|topic| topic.id().0),
            "name": topic.map(|topic| topic.name()),
            "confidence": assignment.confidence(),
            "flag": assignment.flag().map(Flag::as_str),
        })
    };
    let texts: Vec<&str> = body.lines().collect();
    Ok(model.predict(&texts)?.iter().map(describe).collect())
}
