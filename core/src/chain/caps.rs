//! Size caps, and where they cut.

use super::{Cut, Effect, Entry, Loader, Meter, Reason, Sends, Skipped, When};
use crate::ProjectPath;
use crate::inventory::{Kind, Source, Unit};
use crate::text;

impl<'a> Loader<'a> {
    /// The entries since `mark` share one cap. The one that crosses it is cut, and the rest vanish.
    pub fn cap_together(&mut self, mark: usize, label: &'static str, cap: u32, unit: Unit) {
        self.meter_since(mark, label, cap.into(), unit, Effect::Cuts);
        self.cut_runs(mark, cap, unit, |_| false);
    }

    /// Each file since `mark` is cut at the cap, with its imports counted in.
    pub fn cap_each(&mut self, mark: usize, cap: u32, unit: Unit) {
        self.cut_runs(mark, cap, unit, |entry| entry.depth == 0);
    }

    fn cut_runs(&mut self, mark: usize, cap: u32, unit: Unit, starts_afresh: fn(&Entry) -> bool) {
        let mut room = cap;
        for mut entry in self.chain.entries.split_off(mark) {
            room = if starts_afresh(&entry) { cap } else { room };
            let length = self
                .source_of(&entry)
                .filter(|_| entry.sends == Sends::Body)
                .map_or(0, |source| source.length(unit));
            if room == 0 {
                self.drop_entry(entry, cap, unit);
                continue;
            }
            if length > room {
                self.cut(&mut entry, room, cap, unit);
            }
            room = room.saturating_sub(length);
            self.chain.entries.push(entry);
        }
    }

    /// Each entry since `mark` that is over the cap is left out whole.
    pub fn drop_over(&mut self, mark: usize, cap: u32, unit: Unit) {
        for entry in self.chain.entries.split_off(mark) {
            match self.is_over(&entry, cap, unit) {
                true => self.drop_entry(entry, cap, unit),
                false => self.chain.entries.push(entry),
            }
        }
    }

    /// Holds the bodies since `mark` against a limit.
    pub fn meter_since(&mut self, mark: usize, label: &'static str, limit: u64, unit: Unit, effect: Effect) {
        let sent = self.chain.entries[mark..]
            .iter()
            .filter(|entry| entry.sends == Sends::Body && entry.when != When::Request);
        let sizes: Vec<_> = sent
            .filter_map(|entry| Some((entry.path.clone(), self.source_of(entry)?.length(unit))))
            .collect();
        self.meter(label, &sizes, limit, unit, effect);
    }

    /// Holds the names and descriptions of the skills listed at launch against a limit.
    pub fn meter_skill_listing(&mut self, limit: u64, longest_description: u32) {
        let listed = self
            .chain
            .at(When::Launch)
            .filter(|entry| entry.sends == Sends::Listing && entry.kind != Kind::Subagent);
        let size = |entry: &Entry| {
            let description =
                self.source_of(entry)?.lenient_header()?.description?.0.min(longest_description);
            Some((entry.path.clone(), description + crate::inventory::implied_name(&entry.path).len() as u32))
        };
        let sizes: Vec<_> = listed.filter_map(size).collect();
        self.meter("Skill listing", &sizes, limit, Unit::Characters, Effect::Shortens);
    }

    /// There is no meter where nothing counts towards it.
    pub fn meter(
        &mut self,
        label: &'static str,
        sizes: &[(ProjectPath, u32)],
        limit: u64,
        unit: Unit,
        effect: Effect,
    ) {
        let used = sizes.iter().map(|(_, size)| u64::from(*size)).sum();
        let meter =
            sizes.last().map(|(path, _)| Meter { label, used, limit, unit, effect, path: path.clone() });
        self.chain.meters.extend(meter);
    }

    /// Marks the last entry as cut by a rule that does not simply drop its end.
    pub fn cut_somewhere(&mut self) {
        self.chain.entries.last_mut().into_iter().for_each(|entry| entry.cut = true);
    }

    fn source_of(&self, entry: &Entry) -> Option<&'a Source> {
        self.inventory.source(entry.real_path.as_ref()?)
    }

    fn is_over(&self, entry: &Entry, cap: u32, unit: Unit) -> bool {
        entry.sends == Sends::Body && self.source_of(entry).is_some_and(|source| source.length(unit) > cap)
    }

    fn drop_entry(&mut self, entry: Entry, cap: u32, unit: Unit) {
        let reasons = vec![Reason::OverCap { cap, unit }];
        self.chain.skipped.push(Skipped { path: entry.path, real_path: entry.real_path, reasons });
    }

    fn cut(&self, entry: &mut Entry, room: u32, cap: u32, unit: Unit) {
        let Some(source) = self.source_of(entry) else { return };
        let stored = source.cuts.iter().find(|mark| (mark.unit, mark.room) == (unit, room)).copied();
        let mark = stored.or_else(|| Some(text::cut_mark(self.audit.texts.get(&source.path)?, unit, room)));
        let share = |whole: u32| (u64::from(whole) * u64::from(room) / u64::from(source.length(unit))) as u32;
        let kept_bytes = mark.map_or(share(source.size), |mark| mark.bytes);
        let lost_bytes = source.size.saturating_sub(kept_bytes);
        entry.tokens = mark.map_or(share(entry.tokens), |mark| mark.tokens);
        entry.cut = true;
        entry.cut_at =
            Some(Cut { line: mark.map(|mark| mark.line), kept_bytes, lost_bytes, cap, unit, mark });
    }
}
