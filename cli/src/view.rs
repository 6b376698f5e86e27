//! `inforce view`: the viewer and one audit as a single page, served on loopback or saved.

use std::hash::{BuildHasher, RandomState};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::thread;
use std::time::Duration;

use anyhow::{Context, ensure};

use crate::store::Selected;
use crate::{Outcome, output};

const VIEWER: &str = include_str!(concat!(env!("OUT_DIR"), "/viewer.html"));
const LINK_SLOT: &str = r#"<meta name="inforce-link" content=""#;
const NO_VIEWER: &str = "this inforce was built without the viewer. Use a release archive, or run `./dev build` \
                         in a checkout; `inforce link --viewer URL` opens the audit in a hosted one";
const LONGEST_REQUEST: u64 = 64 << 10;
const PATIENCE: Duration = Duration::from_secs(10);

#[derive(clap::Args)]
pub struct Args {
    /// Save one HTML file, which holds no instruction text, instead of serving it
    #[arg(long, short, value_name = "FILE", conflicts_with_all = ["port", "no_open"])]
    output: Option<PathBuf>,
    /// The port on 127.0.0.1 [default: any free one]
    #[arg(long)]
    port: Option<u16>,
    /// Print the address without opening a browser
    #[arg(long)]
    no_open: bool,
    #[command(flatten)]
    selected: Selected,
}

pub fn run(args: &Args) -> anyhow::Result<Outcome> {
    ensure!(VIEWER.contains(LINK_SLOT), NO_VIEWER);
    let (project, audit, fragment) = args.selected.fragment()?;
    // A fragment is base64url, so no name in the project can end the attribute.
    let page = VIEWER.replacen(LINK_SLOT, &format!("{LINK_SLOT}{fragment}"), 1);
    match &args.output {
        Some(file) => project.save(&audit, file, &page)?,
        None => serve(&page, args)?,
    }
    Ok(Outcome::Fine)
}

fn serve(page: &str, args: &Args) -> anyhow::Result<()> {
    let port = args.port.unwrap_or(0);
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
        .with_context(|| format!("cannot listen on 127.0.0.1:{port}"))?;
    // Other users of the machine, and web pages that rebind a name to it, can reach the port too.
    let secret = format!("/{:016x}{:016x}/", RandomState::new().hash_one(0), RandomState::new().hash_one(1));
    let url = format!("http://{}{secret}", listener.local_addr()?);
    output::raw(format!("{url}\n").as_bytes())?;
    output::remark("serving the viewer until you press Ctrl+C");
    if !args.no_open && open_browser(&url).is_err() {
        output::remark("no browser could be started; open the address yourself");
    }
    // Browsers open connections that they leave idle, so none may hold up the next.
    thread::scope(|scope| {
        for connection in listener.incoming().flatten() {
            let secret = &secret;
            scope.spawn(move || drop(respond(&connection, secret, page)));
        }
    });
    Ok(())
}

fn respond(mut connection: &TcpStream, secret: &str, page: &str) -> io::Result<()> {
    connection.set_read_timeout(Some(PATIENCE))?;
    connection.set_write_timeout(Some(PATIENCE))?;
    let lines = BufReader::new(connection.take(LONGEST_REQUEST)).lines().map_while(Result::ok);
    // All of the head is read, because closing on unread bytes resets the connection.
    let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    let is_page = head.first().is_some_and(|line| line.split([' ', '?']).take(2).eq(["GET", secret]));
    let (status, body) = if is_page { ("200 OK", page) } else { ("404 Not Found", "Not found") };
    let headers = format!(
        "HTTP/1.1 {status}\r\nContent-Type: text/html; charset=utf-8\r\nContent-Length: {}\r\n\
         Cache-Control: no-store\r\nReferrer-Policy: no-referrer\r\nConnection: close\r\n\r\n",
        body.len()
    );
    connection.write_all(headers.as_bytes())?;
    connection.write_all(body.as_bytes())
}

fn open_browser(url: &str) -> io::Result<()> {
    let opener = match std::env::consts::OS {
        "macos" => "open",
        "windows" => "explorer",
        _ => "xdg-open",
    };
    Command::new(opener)
        .arg(url)
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .map(drop)
}
