//! Where a caller is, and what that channel has been playing.

use super::access::NOT_YOURS;
use super::{Caller, OrRefuse, Result};
use crate::store::{CampaignId, ChannelId, Db, DungeonId, RunId, RunInChannel, Scope, Visit};

#[derive(Debug, Clone, Copy)]
pub enum Channel {
    /// A server's channel, or a DM between people.
    Plain(ChannelId),
    /// A user's DM with the bot.
    Direct(ChannelId),
    /// A forum's posts are public threads.
    Thread {
        id: ChannelId,
        parent: ChannelId,
        is_public: bool,
    },
}

impl Channel {
    pub fn id(self) -> ChannelId {
        match self {
            Self::Plain(id) | Self::Direct(id) | Self::Thread { id, .. } => id,
        }
    }

    fn parent(self) -> Option<ChannelId> {
        if let Self::Thread { parent, .. } = self {
            Some(parent)
        } else {
            None
        }
    }

    /// Where to look for what is meant: here, then a thread's parent, then the public threads beside it.
    pub(super) fn path(self) -> Vec<Scope> {
        let mut path = vec![Scope {
            channel: self.id(),
            threads: false,
        }];
        if let Some(channel) = self.parent() {
            path.extend([
                Scope {
                    channel,
                    threads: false,
                },
                Scope {
                    channel,
                    threads: true,
                },
            ]);
        }
        path
    }

    /// Where what happens here is remembered.
    fn scopes(self) -> Vec<Scope> {
        let mut scopes = vec![Scope {
            channel: self.id(),
            threads: false,
        }];
        if let Self::Thread {
            parent,
            is_public: true,
            ..
        } = self
        {
            scopes.push(Scope {
                channel: parent,
                threads: true,
            });
        }
        scopes
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Use {
    Opened,
    Shown,
}

impl Caller {
    /// The dungeon last revealed here.
    pub(super) async fn table(&self, db: &mut Db) -> Result<Option<Visit>> {
        for scope in self.channel.path() {
            if let Some(table) = db.latest_shown(scope).await? {
                return Ok(Some(table));
            }
        }
        Ok(None)
    }

    /// The run of a dungeon that this channel plays: the first, unless it has picked another.
    pub(super) async fn run_in_channel(&self, db: &mut Db, id: DungeonId) -> Result<RunInChannel> {
        let channel = self.channel.id();
        for scope in self.channel.path() {
            if let Some(visit) = db.visit(scope, id).await? {
                return Ok(RunInChannel {
                    run: visit.run,
                    channel,
                });
            }
        }
        Ok(RunInChannel {
            run: db.first_run(id).await?.or_refuse(NOT_YOURS)?,
            channel,
        })
    }

    /// This channel, if what is revealed in it stays in it. A private thread that is a run's only
    /// table is no side room, and is played in the open.
    pub(super) async fn side_room(
        &self,
        db: &mut Db,
        id: DungeonId,
        run: RunId,
    ) -> Result<Option<ChannelId>> {
        match self.channel {
            Channel::Direct(channel) => return Ok(Some(channel)),
            Channel::Thread {
                id: channel,
                is_public: false,
                ..
            } => {
                for &scope in &self.channel.path()[1..] {
                    if db
                        .visit(scope, id)
                        .await?
                        .is_some_and(|visit| visit.run == run)
                    {
                        return Ok(Some(channel));
                    }
                }
            }
            _ => {}
        }
        Ok(None)
    }

    /// Makes a campaign the caller's open one, here and wherever they have no other.
    pub(super) async fn record_campaign(&self, db: &mut Db, campaign: CampaignId) -> Result<()> {
        for scope in self.channel.scopes() {
            db.take_seat(self.user, scope, campaign).await?;
        }
        Ok(db.use_campaign(self.user, campaign).await?)
    }

    /// Makes a dungeon the one that is meant here, and its campaign's open one.
    pub(super) async fn record_use(
        &self,
        db: &mut Db,
        id: DungeonId,
        run: RunId,
        how: Use,
    ) -> Result<()> {
        for scope in self.channel.scopes() {
            db.record_visit(scope, self.channel.parent(), run, how == Use::Shown)
                .await?;
        }
        let campaign = db.use_dungeon(id).await?;
        self.record_campaign(db, campaign).await
    }
}
