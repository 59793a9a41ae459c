//! Opening a replay, and moving through it.

use crate::container::{self, Record, Source, kind};
use crate::schema::{Header, Names, Second};
use crate::tracks::Tables;
use crate::{Error, Moment};
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{Read, Seek};
use std::path::Path;

/// An open replay. It holds one second in memory at a time.
pub struct Replay {
    source: Box<dyn Source>,
    format: u32,
    header: Header,
    header_bytes: u64,
    names: BTreeMap<u32, String>,
    seconds: Vec<Entry>,
    ticks: u32,
    is_closed: bool,
    pub(crate) cursor: Cursor,
}

/// Where a second is.
#[derive(Clone, Copy)]
struct Entry {
    record: Record,
    /// How many ticks come before it.
    start: u32,
    /// The last key before it, and the index of the second that follows that key.
    key: Option<(Record, usize)>,
}

#[derive(Default)]
pub(crate) struct Cursor {
    /// `None` before the first second is read.
    index: Option<usize>,
    pub second: Second,
    /// How many of its ticks the tables have been through.
    pub played: u16,
    pub tables: Tables,
}

impl Replay {
    /// Opens a file, and checks all of it. One that was cut off opens up to its last whole second.
    ///
    /// # Errors
    /// If it cannot be read, is no replay, is of a later format, or is damaged.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        // Opening a pipe would wait for a writer.
        if !path.as_ref().metadata()?.is_file() {
            return Err(Error::NotAReplay);
        }
        Self::read(File::open(path)?)
    }

    /// The same, from anything that can seek.
    ///
    /// # Errors
    /// As [`open`](Self::open).
    pub fn read(mut source: impl Read + Seek + Send + 'static) -> Result<Self, Error> {
        let (format, records) = container::scan(&mut source)?;
        let first = *records.iter().find(|record| record.kind == kind::HEADER).ok_or(Error::NoHeader)?;
        let header: Header = first.read(&mut source)?;
        if header.tick_hz == 0 {
            return Err(Error::damaged(first.at, "the header gives no tick rate"));
        }
        let mut replay = Self {
            source: Box::new(source),
            format,
            header,
            header_bytes: first.size_bytes(),
            names: BTreeMap::new(),
            seconds: Vec::new(),
            ticks: 0,
            is_closed: false,
            cursor: Cursor::default(),
        };
        replay.index(&records)?;
        Ok(replay)
    }

    fn index(&mut self, records: &[Record]) -> Result<(), Error> {
        let mut key = None;
        for &record in records {
            match record.kind {
                kind::SECOND => {
                    self.seconds.push(Entry { record, start: self.ticks, key });
                    let fits = (1..=self.header.tick_hz).contains(&record.ticks.into());
                    let ticks = self.ticks.checked_add(record.ticks.into()).filter(|_| fits);
                    self.ticks =
                        ticks.ok_or_else(|| Error::damaged(record.at, "a second has a wrong count of ticks"))?;
                }
                kind::KEY => key = Some((record, self.seconds.len())),
                kind::NAMES => {
                    let Names { names } = record.read(&mut self.source)?;
                    self.names.extend(names.into_iter().map(|it| (it.character, it.name)));
                }
                kind::END => self.is_closed = true,
                _ => {}
            }
        }
        Ok(())
    }

    /// The number of its format.
    pub fn format(&self) -> u32 {
        self.format
    }

    /// What was played.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// How much of the file is the arena, names and poses, which are stored once.
    pub fn header_bytes(&self) -> u64 {
        self.header_bytes
    }

    /// What the player of a character is called, if it gave a name.
    pub fn name(&self, id: u32) -> Option<&str> {
        self.names.get(&id).map(String::as_str).filter(|name| !name.is_empty())
    }

    /// How many ticks it holds.
    pub fn ticks(&self) -> u32 {
        self.ticks
    }

    /// False if it was cut off, or is still being written.
    pub fn is_closed(&self) -> bool {
        self.is_closed
    }

    /// The number of the tick that comes `elapsed` ticks after its first.
    pub fn tick_at(&self, elapsed: u32) -> u32 {
        self.header.first_tick.wrapping_add(elapsed)
    }

    /// How many ticks come before this one.
    ///
    /// # Errors
    /// If the replay does not hold it.
    pub fn elapsed_at(&self, tick: u32) -> Result<u32, Error> {
        let (first, last) = (self.header.first_tick, self.tick_at(self.ticks.checked_sub(1).ok_or(Error::Empty)?));
        Some(tick.wrapping_sub(first)).filter(|&it| it < self.ticks).ok_or(Error::NoSuchTick { tick, first, last })
    }

    /// Goes to a tick, in either direction.
    ///
    /// # Errors
    /// If the replay does not hold it, or its records cannot be read.
    pub fn seek(&mut self, tick: u32) -> Result<Moment<'_>, Error> {
        let elapsed = self.elapsed_at(tick)?;
        let index = self.seconds.partition_point(|entry| entry.start <= elapsed) - 1;
        // After an error, the next seek starts afresh.
        let cursor = std::mem::take(&mut self.cursor);
        self.cursor = self.load(cursor, index)?;
        self.cursor.play_to((elapsed - self.seconds[index].start + 1) as u16);
        Ok(self.moment())
    }

    /// Where the last [`seek`](Self::seek) went. Before the first, it is empty.
    pub fn moment(&self) -> Moment<'_> {
        let start = self.cursor.index.map_or(0, |index| self.seconds[index].start);
        Moment { replay: self, tick: self.tick_at(start + u32::from(self.cursor.played.saturating_sub(1))) }
    }

    /// The nearest tick after `tick`, or with `backward` before it, that has a `wanted` contact.
    ///
    /// # Errors
    /// As [`seek`](Self::seek).
    pub fn find_contact(
        &mut self,
        tick: u32,
        backward: bool,
        wanted: impl Fn(&crate::schema::Contact) -> bool,
    ) -> Result<Option<u32>, Error> {
        let from = self.elapsed_at(tick)?;
        let mut index = self.seconds.partition_point(|entry| entry.start <= from) - 1;
        while let Some(&Entry { record, start, .. }) = self.seconds.get(index) {
            let Second { contacts, .. } = record.read(&mut self.source)?;
            let held =
                contacts.iter().filter(|it| it.tick < record.ticks.into() && wanted(it)).map(|it| start + it.tick);
            let found = if backward { held.filter(|&at| at < from).max() } else { held.filter(|&at| at > from).min() };
            if found.is_some() {
                return Ok(found.map(|elapsed| self.tick_at(elapsed)));
            }
            index = if backward { index.wrapping_sub(1) } else { index + 1 };
        }
        Ok(None)
    }

    /// Each second in turn with its number of ticks, for what needs no moments.
    pub fn seconds(&mut self) -> impl Iterator<Item = Result<(Second, u16), Error>> {
        self.seconds.iter().map(|entry| Ok((entry.record.read(&mut self.source)?, entry.record.ticks)))
    }

    /// The world's hash after the current tick, if it was recorded.
    pub(crate) fn hash(&self) -> Option<u64> {
        self.cursor
            .second
            .hash
            .filter(|_| self.cursor.played == self.seconds[self.cursor.index.unwrap_or(0)].record.ticks)
    }

    fn load(&mut self, mut cursor: Cursor, wanted: usize) -> Result<Cursor, Error> {
        let (key, after_key) = self.seconds[wanted].key.unzip();
        let first = after_key.unwrap_or(0);
        // Seconds play backward as well as forward, so the key is read only if the way from there is shorter.
        if cursor.index.is_none_or(|index| index.abs_diff(wanted) > wanted - first + 1) {
            let tables = Tables::of_key(&key.map(|key| key.read(&mut self.source)).transpose()?.unwrap_or_default());
            let second = self.seconds[first].record.read(&mut self.source)?;
            cursor = Cursor { index: Some(first), second, played: 0, tables };
        }
        while let Some(index) = cursor.index.filter(|&index| index != wanted) {
            let ticks = |index: usize| self.seconds[index].record.ticks;
            let (leaves_at, next, played) =
                if index < wanted { (ticks(index), index + 1, 0) } else { (0, index - 1, ticks(index - 1)) };
            cursor.play_to(leaves_at);
            let second = self.seconds[next].record.read(&mut self.source)?;
            cursor = Cursor { index: Some(next), second, played, ..cursor };
        }
        Ok(cursor)
    }
}

impl Cursor {
    fn play_to(&mut self, ticks: u16) {
        self.tables.shift(&self.second.tracks, std::mem::replace(&mut self.played, ticks), ticks);
    }
}
