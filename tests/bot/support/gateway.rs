//! The stand-in's WebSocket gateway: hello, identify, heartbeat, resume and dispatch.

use axum::extract::State;
use axum::extract::ws::{CloseFrame, Message, WebSocket, WebSocketUpgrade};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};
use tokio::sync::mpsc;

use super::users::user_object;
use super::world::{APPLICATION, Discord, TOKEN};

pub struct Session {
    /// Kept so that a resume can replay them.
    events: Vec<String>,
    socket: mpsc::UnboundedSender<Message>,
}

impl Session {
    pub fn dispatch(&mut self, name: &str, data: Value) {
        let event =
            json!({ "op": 0, "s": self.events.len() + 1, "t": name, "d": data }).to_string();
        _ = self.socket.send(Message::text(event.clone()));
        self.events.push(event);
    }

    pub fn close(&mut self, code: u16) {
        _ = self.socket.send(Message::Close(Some(CloseFrame {
            code,
            reason: "".into(),
        })));
    }

    /// Drops the connection with no closing handshake.
    pub fn cut(&mut self) {
        self.socket = mpsc::unbounded_channel().0;
    }
}

pub async fn connect(State(discord): State<Discord>, upgrade: WebSocketUpgrade) -> Response {
    if discord.world().refuses_connections > 0 {
        discord.world().refuses_connections -= 1;
        return StatusCode::SERVICE_UNAVAILABLE.into_response();
    }
    upgrade.on_upgrade(async |socket| _ = converse(discord, socket).await)
}

async fn converse(discord: Discord, mut socket: WebSocket) -> Option<()> {
    let (sender, mut outgoing) = mpsc::unbounded_channel();
    let mut sender = Some(sender);
    socket
        .send(Message::text(
            json!({ "op": 10, "d": { "heartbeat_interval": 41250 } }).to_string(),
        ))
        .await
        .ok()?;
    loop {
        let frame = tokio::select! {
            message = outgoing.recv() => { socket.send(message?).await.ok()?; continue }
            frame = socket.recv() => frame?.ok()?,
        };
        let event: Value = serde_json::from_str(frame.to_text().ok()?).ok()?;
        let data = &event["d"];
        match event["op"].as_u64()? {
            1 => socket
                .send(Message::text(json!({ "op": 11 }).to_string()))
                .await
                .ok()?,
            2 => {
                let (mut world, shard) = (discord.world(), data["shard"][0].as_u64()?);
                if data["intents"] != 0
                    || !data["token"].as_str()?.ends_with(TOKEN)
                    || data["shard"][1] != world.shards
                {
                    world
                        .violations
                        .push("identified with an intent, a wrong token or too few shards".into());
                }
                if world
                    .sessions_from
                    .is_some_and(|from| std::time::Instant::now() < from)
                {
                    world
                        .violations
                        .push("identified with no session left".into());
                }
                let mut session = Session {
                    events: Vec::new(),
                    socket: sender.take()?,
                };
                let ready = json!({
                    "v": 10, "user": user_object(APPLICATION), "guilds": [], "session_id": shard.to_string(),
                    "shard": data["shard"],
                    "resume_gateway_url": world.url, "application": { "id": APPLICATION.to_string(), "flags": 0 },
                });
                session.dispatch("READY", ready);
                world.sessions.insert(shard, session);
            }
            6 => {
                let mut world = discord.world();
                world.resumes += 1;
                let session = world
                    .sessions
                    .get_mut(&data["session_id"].as_str()?.parse().ok()?)?;
                session.socket = sender.take()?;
                session.events[data["seq"].as_u64()? as usize..]
                    .iter()
                    .for_each(|event| _ = session.socket.send(Message::text(event.clone())));
                session.dispatch("RESUMED", json!({}));
            }
            _ => {}
        }
    }
}
