//! A server in this process, listed so that other commands find it.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::PathBuf;

use clap::Args;
use sim_engine::{Config, Engine};
use sim_model::Result;
use sim_server::{Access, Listener, Port, Server, Token};
use url::Url;

use crate::assembly::setting;
use crate::link::registry::{self, Entry, Registration};
use crate::link::{Address, TOKEN_VARIABLE, project_of};
use crate::print;

const DEFAULT_PORT: u16 = 3200;

#[derive(Debug, Clone, Args)]
pub struct ListenOptions {
    /// The port; 0 picks a free one [default: 3200, or the next free one] [env: PORT]
    #[arg(long)]
    port: Option<u16>,
    /// The address to listen on; any but loopback needs --token [default: 127.0.0.1]
    #[arg(long, value_name = "ADDRESS", value_parser = parse_host)]
    host: Option<IpAddr>,
    /// A secret that every request must carry [env: AGENT_SIM_TOKEN]
    #[arg(long)]
    token: Option<Token>,
    /// Another site that may frame the studio and call the server; repeatable
    #[arg(long, value_name = "ORIGIN", value_parser = parse_origin)]
    allow_origin: Vec<String>,
}

/// A port that is held but not yet served.
pub struct Reserved {
    listener: Listener,
    access: Access,
}

impl ListenOptions {
    pub async fn reserve(&self) -> Result<Reserved> {
        let token = match &self.token {
            Some(token) => Some(token.clone()),
            None => setting(TOKEN_VARIABLE, "8 or more letters, digits and `-._~`")?,
        };
        let owner_key = Token::random().ok().filter(|_| token.is_none());
        let access = Access { token, owner_key, allowed_origins: self.allow_origin.clone() };
        let host = self.host.unwrap_or(Ipv4Addr::LOCALHOST.into());
        access.check_for(host)?;
        let chosen = if self.port.is_some() { self.port } else { setting("PORT", "a port")? };
        let listener = Port::chosen_or(chosen, DEFAULT_PORT).bind(host, "--port").await?;
        Ok(Reserved { listener, access })
    }
}

impl Reserved {
    pub fn serve(self, config: Config, demo_run_in: Option<PathBuf>) -> Result<Hosted> {
        let listening = self.listener.address;
        let mut local = listening;
        if local.ip().is_unspecified() {
            local.set_ip(Ipv4Addr::LOCALHOST.into());
        }
        let engine = Engine::new(Config { address: Some(local.to_string()), ..config });
        if let Ok(home) = registry::home() {
            sim_flow::keep_unfinished_in(
                &engine,
                &home.join("drafts"),
                engine.project().map(project_of),
            );
        }
        let reveal = |secret: &Option<Token>| secret.as_ref().map(|it| it.reveal().to_owned());
        let (token, owner_key) = (reveal(&self.access.token), reveal(&self.access.owner_key));
        let server = Server::start(self.listener, engine.clone(), self.access)?;
        let address = Address { url: format!("http://{local}"), token, owner_key };
        let entry = Entry::of_this_process(address, engine.project().map(Into::into), demo_run_in);
        let registration = registry::register(&entry).inspect_err(|cause| {
            tracing::warn!(%cause, "other commands will need SIM_PREVIEW_URL to find this server");
        });
        Ok(Hosted { engine, entry, listening, registration: registration.ok(), server })
    }
}

/// Serves until it is dropped.
pub struct Hosted {
    pub engine: Engine,
    pub entry: Entry,
    listening: SocketAddr,
    registration: Option<Registration>,
    pub server: Server,
}

impl Hosted {
    /// Stops its flows and keeps its drafts, then stops listening and ends the devices' programs.
    pub async fn close(self) {
        drop(self.registration);
        sim_flow::wind_up(&self.engine).await.iter().for_each(print::note);
        tokio::join!(self.server.close(), self.engine.close());
    }

    /// Tells the user where it is, and shows it to them.
    pub fn announce(&self, options: &AnnounceOptions) {
        let link = self.entry.address.sign_in_url();
        if options.json {
            print::json(&self.entry.summary());
        } else {
            print::line(format_args!("agent-simulator is at {link}"));
            for address in self.network_addresses() {
                let there =
                    Address { url: format!("http://{address}"), ..self.entry.address.clone() };
                print::line(format_args!("  from other computers: {}", there.sign_in_url()));
            }
        }
        if !options.no_open && open::that_detached(&link).is_err() {
            print::note("No browser could be opened, so open that link yourself.");
        }
    }

    fn network_addresses(&self) -> Vec<SocketAddr> {
        let listening = self.listening;
        if !listening.ip().is_unspecified() {
            return Vec::new();
        }
        let hosts = if_addrs::get_if_addrs().into_iter().flatten().map(|card| card.ip());
        let reachable = hosts.filter(|host| host.is_ipv4() && !host.is_loopback());
        reachable.map(|host| SocketAddr::new(host, listening.port())).collect()
    }
}

#[derive(Debug, Clone, Args)]
pub struct AnnounceOptions {
    /// Do not open a browser
    #[arg(long)]
    no_open: bool,
    /// Once it is ready, print the server's address as one line of JSON
    #[arg(long)]
    json: bool,
}

fn parse_host(text: &str) -> Result<IpAddr, &'static str> {
    if text == "localhost" {
        return Ok(Ipv4Addr::LOCALHOST.into());
    }
    text.trim_matches(['[', ']']).parse().map_err(|_| "give an IP address, such as 0.0.0.0")
}

/// The result goes into a Content-Security-Policy, where `*` and `;` would mean more.
fn parse_origin(text: &str) -> Result<String, &'static str> {
    let url = Url::parse(text).ok().filter(|url| url.has_host());
    let origin = url.map(|url| format!("{}://{}", url.scheme(), url.authority()));
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "+-._:/[]".contains(c);
    origin
        .filter(|it| it.chars().all(is_plain))
        .ok_or("give one origin, such as https://example.com")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_busy_default_port_moves_and_a_chosen_one_fails() {
        let loopback = Ipv4Addr::LOCALHOST.into();
        let held = Port::Chosen(0).bind(loopback, "--port").await.unwrap();
        let busy = held.address.port();

        let moved = Port::chosen_or(None, busy).bind(loopback, "--port").await.unwrap();
        assert_ne!(moved.address.port(), busy);
        let refused = Port::chosen_or(Some(busy), 1).bind(loopback, "--port").await;
        assert_eq!(refused.err().unwrap().message, format!("port {busy} is already in use"));
    }
}
