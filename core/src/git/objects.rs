//! Loose and packed objects, read in slices. Packs can be gigabytes, and the libraries that
//! look objects up need them mapped whole, which a browser cannot do.

use std::io::Read;
use std::rc::Rc;

use flate2::bufread::ZlibDecoder;
use gix_hash::ObjectId;
use gix_object::Kind;
use gix_pack::data::entry::Header;
use rustc_hash::FxHashMap;

use super::GitDir;
use crate::host::Host;
use crate::limits::LIMITS;

/// Git's own ceiling on a chain of deltas.
const DELTA_DEPTH: usize = 4095;
const CACHED_BYTES: usize = 64 << 20;
/// A version 2 pack index: a signature, then 256 running counts by first byte, then the ids.
const IDS_START: u64 = 8 + 256 * 4;
const FIRST_SLICE: u64 = 1024;

pub(crate) struct Object {
    pub kind: Kind,
    pub data: Vec<u8>,
}

struct Pack {
    /// Without its extension.
    name: String,
    counts: Vec<u64>,
}

/// A pack's number and an offset in it.
type Position = (usize, u64);

#[derive(Default)]
pub(super) struct Store {
    packs: Option<Rc<[Pack]>>,
    ids_by_first_byte: FxHashMap<(usize, u8), Rc<[ObjectId]>>,
    unpacked: FxHashMap<Position, Rc<Object>>,
    unpacked_bytes: usize,
}

impl<H: Host> GitDir<'_, H> {
    pub async fn object(&self, id: ObjectId) -> Option<Rc<Object>> {
        if let Some(position) = self.position(id).await {
            return self.packed(position).await;
        }
        let hex = id.to_string();
        let stored = self.file(&format!("objects/{}/{}", &hex[..2], &hex[2..])).await?;
        let mut data = inflate(&stored, LIMITS.unpacked_bytes)?;
        let (kind, _, header) = gix_object::decode::loose_header(&data).ok()?;
        Some(Rc::new(Object { kind, data: data.split_off(header) }))
    }

    /// The one object whose id starts with these hex digits.
    pub(super) async fn complete(&self, start: &str) -> Option<ObjectId> {
        let folder = start.get(..2).filter(|_| start.len() >= 4)?;
        let first = u8::from_str_radix(folder, 16).ok()?;
        let loose = self.names(&format!("objects/{folder}")).await.unwrap_or_default();
        let mut ids: Vec<String> = loose.iter().map(|name| format!("{folder}{name}")).collect();
        for (number, pack) in self.packs().await.iter().enumerate() {
            ids.extend(self.ids_starting(number, pack, first).await?.iter().map(ObjectId::to_string));
        }
        ids.retain(|id| id.starts_with(start));
        let only = ids.first().filter(|first| ids.iter().all(|id| id == *first))?;
        ObjectId::from_hex(only.as_bytes()).ok()
    }

    async fn packs(&self) -> Rc<[Pack]> {
        if let Some(packs) = &self.store.borrow().packs {
            return packs.clone();
        }
        let mut packs = Vec::new();
        for file in self.names("objects/pack").await.unwrap_or_default() {
            let Some(stem) = file.strip_suffix(".idx") else { continue };
            let name = format!("objects/pack/{stem}");
            let head = self.range(&format!("{name}.idx"), 0, IDS_START).await.unwrap_or_default();
            if head.len() as u64 == IDS_START && head.starts_with(b"\xfftOc\0\0\0\x02") {
                packs.push(Pack { name, counts: head[8..].chunks(4).map(big_endian).collect() });
            }
        }
        self.store.borrow_mut().packs.insert(packs.into()).clone()
    }

    async fn ids_starting(&self, number: usize, pack: &Pack, first: u8) -> Option<Rc<[ObjectId]>> {
        if let Some(ids) = self.store.borrow().ids_by_first_byte.get(&(number, first)) {
            return Some(ids.clone());
        }
        let (before, width) = (pack.count_before(first), self.hash.len_in_bytes() as u64);
        let count = pack.counts[usize::from(first)].checked_sub(before)?;
        let table = self.table(pack, before * width, count * width).await?;
        let ids: Rc<[_]> = table.chunks_exact(width as usize).map(ObjectId::from_bytes_or_panic).collect();
        self.store.borrow_mut().ids_by_first_byte.insert((number, first), ids.clone());
        Some(ids)
    }

    async fn table(&self, pack: &Pack, offset: u64, length: u64) -> Option<Vec<u8>> {
        let length = length.min(LIMITS.unpacked_bytes);
        self.range(&format!("{}.idx", pack.name), IDS_START + offset, length).await
    }

    async fn position(&self, id: ObjectId) -> Option<Position> {
        let (first, width) = (id.first_byte(), self.hash.len_in_bytes());
        for (number, pack) in self.packs().await.iter().enumerate() {
            let Some(ids) = self.ids_starting(number, pack, first).await else { continue };
            let Ok(row) = ids.binary_search(&id) else { continue };
            let row = row as u64 + pack.count_before(first);
            // The ids are followed by checksums, 31-bit offsets, and the offsets too large for that.
            let total = pack.counts[255];
            let offsets = total * (width as u64 + 4);
            let mut offset = big_endian(&self.table(pack, offsets + row * 4, 4).await?);
            if let Some(large) = offset.checked_sub(1 << 31) {
                offset = big_endian(&self.table(pack, offsets + total * 4 + large * 8, 8).await?);
            }
            return Some((number, offset));
        }
        None
    }

    async fn packed(&self, mut position: Position) -> Option<Rc<Object>> {
        let mut deltas = Vec::new();
        let mut allowance = LIMITS.unpacked_bytes;
        let mut object = loop {
            if let Some(known) = self.store.borrow().unpacked.get(&position) {
                break known.clone();
            }
            let (header, data) = self.pack_entry(position, allowance).await?;
            allowance = allowance.checked_sub(data.len() as u64).filter(|_| deltas.len() < DELTA_DEPTH)?;
            let base = match header {
                Header::OfsDelta { base_distance } => (position.0, position.1.checked_sub(base_distance)?),
                Header::RefDelta { base_id } => self.position(base_id).await?,
                whole => break self.remember(position, Object { kind: whole.as_kind()?, data }),
            };
            deltas.push((std::mem::replace(&mut position, base), data));
        };
        for (position, delta) in deltas.into_iter().rev() {
            let data = apply_delta(&object.data, &delta)?;
            object = self.remember(position, Object { kind: object.kind, data });
        }
        Some(object)
    }

    async fn pack_entry(&self, (number, offset): Position, allowance: u64) -> Option<(Header, Vec<u8>)> {
        let file = format!("{}.pack", self.packs().await[number].name);
        let mut bytes = self.range(&file, offset, FIRST_SLICE).await?;
        let entry = gix_pack::data::Entry::from_bytes(&bytes, 0, self.hash).ok()?;
        let size = Some(entry.decompressed_size).filter(|size| *size <= allowance)?;
        // Deflate grows what it cannot shrink by a small fraction at most.
        let stored_at_most = entry.data_offset + size + size / 8 + 64;
        if stored_at_most > FIRST_SLICE {
            bytes = self.range(&file, offset, stored_at_most).await?;
        }
        Some((entry.header, inflate(bytes.get(entry.data_offset as usize..)?, size)?))
    }

    fn remember(&self, position: Position, object: Object) -> Rc<Object> {
        let mut store = self.store.borrow_mut();
        store.unpacked_bytes += object.data.len();
        if store.unpacked_bytes > CACHED_BYTES {
            store.unpacked.clear();
            store.unpacked_bytes = object.data.len();
        }
        store.unpacked.entry(position).insert_entry(Rc::new(object)).get().clone()
    }
}

impl Pack {
    fn count_before(&self, first: u8) -> u64 {
        first.checked_sub(1).map_or(0, |previous| self.counts[usize::from(previous)])
    }
}

fn big_endian(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0, |value, byte| value << 8 | u64::from(*byte))
}

fn inflate(stored: &[u8], limit: u64) -> Option<Vec<u8>> {
    let mut data = Vec::new();
    ZlibDecoder::new(stored).take(limit).read_to_end(&mut data).ok()?;
    Some(data)
}

/// After two sizes, a delta is a list of "copy this range of the base" and "insert these bytes".
fn apply_delta(base: &[u8], delta: &[u8]) -> Option<Vec<u8>> {
    let mut bytes = delta.iter();
    for _size in 0..2 {
        bytes.find(|byte| **byte < 0x80)?;
    }
    let mut result = Vec::new();
    while let Some(&command) = bytes.next() {
        if command < 0x80 {
            result.extend(bytes.by_ref().take(command.into()));
            continue;
        }
        let mut packed = 0_u64;
        for bit in (0..7).filter(|bit| command & (1 << bit) != 0) {
            packed |= u64::from(*bytes.next()?) << (8 * bit);
        }
        let length = if packed >> 32 == 0 { 0x10000 } else { (packed >> 32) as usize };
        result.extend_from_slice(base.get(packed as u32 as usize..)?.get(..length)?);
        if result.len() as u64 > LIMITS.unpacked_bytes {
            return None;
        }
    }
    Some(result)
}
