//! What the grid shows: the user's columns, and a row for each weapon in the user's order.

use std::collections::BTreeMap;
use std::sync::Arc;

use hitlab_import::weapon_table::Decimal;
use hitlab_lab::weapon::{GridColumn, StatCell};
use hitlab_schema::Reflect;
use hitlab_sim::assets::weapon::Weapon;
use serde::{Deserialize, Serialize};

use crate::editor::documents::DocumentId;
use crate::editor::weapons::baselines::WeaponPast;
use crate::editor::weapons::conditions::WeaponConditions;

pub const NAME: &str = "name";

/// How the user has arranged the grid. Columns go by their keys.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct GridView {
    pub columns: Vec<String>,
    pub sort: Option<String>,
    pub descending: bool,
    pub grouped: bool,
    pub decimal: Decimal,
}

impl Default for GridView {
    fn default() -> Self {
        Self {
            columns: GridColumn::usual_keys(),
            sort: None,
            descending: false,
            grouped: false,
            decimal: Decimal::Auto,
        }
    }
}

impl GridView {
    /// Rising, then falling, then as the files are listed.
    pub fn sort_by(&mut self, key: String) {
        let is_own = self.sort.as_ref() == Some(&key);
        (self.sort, self.descending) = ((!(is_own && self.descending)).then_some(key), is_own && !self.descending);
    }

    /// A field goes behind the other fields, and what is worked out goes last.
    pub fn toggle(&mut self, column: GridColumn) {
        let (key, fields) = (column.key(), self.columns.iter().rposition(|key| !key.starts_with('=')));
        match (self.columns.iter().position(|own| *own == key), column.slot()) {
            (Some(at), _) => _ = self.columns.remove(at),
            (None, Some(_)) => self.columns.insert(fields.map_or(0, |last| last + 1), key),
            (None, None) => self.columns.push(key),
        }
    }
}

pub struct BalanceRow {
    pub id: DocumentId,
    pub cells: Vec<StatCell>,
    /// The cells in the baseline, if it has this weapon.
    pub was: Option<Vec<StatCell>>,
    pub past: WeaponPast,
    pub group: String,
    pub weapon: Arc<Weapon>,
}

impl BalanceRow {
    /// What a cell was, if it is now something else.
    pub fn changed_from(&self, column: usize) -> Option<&StatCell> {
        self.was.as_ref().map(|was| &was[column]).filter(|was| **was != self.cells[column])
    }

    fn is_of(&self, weapon: &Arc<Weapon>, past: &WeaponPast) -> bool {
        let is_same_past = match (&self.past, past) {
            (WeaponPast::Was(own), WeaponPast::Was(other)) => Arc::ptr_eq(own, other),
            (own, other) => std::mem::discriminant(own) == std::mem::discriminant(other),
        };
        is_same_past && Arc::ptr_eq(&self.weapon, weapon)
    }
}

#[derive(Default)]
pub struct BalanceRows {
    /// The name is the first.
    pub columns: Vec<GridColumn>,
    pub rows: Vec<BalanceRow>,
    /// Counts each time that a cell may have changed.
    pub revision: u64,
    made_for: Option<(GridView, WeaponConditions)>,
}

impl BalanceRows {
    /// While `holds_order`, an edit moves no row, so that the next key goes where the user expects.
    /// Returns whether rows or columns have moved.
    pub fn refresh<'a>(
        &mut self,
        view: &GridView,
        conditions: WeaponConditions,
        weapons: impl Iterator<Item = (DocumentId, &'a Arc<Weapon>, WeaponPast)>,
        holds_order: bool,
    ) -> bool {
        let is_same_view = self.made_for.as_ref().is_some_and(|(own, _)| own == view);
        let is_fresh = is_same_view && self.made_for.as_ref().is_some_and(|(_, own)| *own == conditions);
        if !is_fresh {
            let keys = std::iter::once(NAME).chain(view.columns.iter().map(String::as_str).filter(|key| *key != NAME));
            self.columns = keys.filter_map(GridColumn::of_key).collect();
            self.made_for = Some((view.clone(), conditions));
        }
        let order: Vec<DocumentId> = self.rows.iter().map(|row| row.id).collect();
        let mut known: BTreeMap<DocumentId, BalanceRow> = self.rows.drain(..).map(|row| (row.id, row)).collect();
        let mut is_same_set = true;
        for (id, weapon, past) in weapons {
            let old = known.remove(&id);
            is_same_set &= old.is_some();
            self.rows.push(match old {
                Some(row) if is_fresh && row.is_of(weapon, &past) => row,
                old => {
                    self.revision += 1;
                    let place = (conditions.target.zone, conditions.target.range_m);
                    let cells = |weapon: &Weapon| GridColumn::cells(&self.columns, weapon, conditions.victim(), place);
                    let was = if let WeaponPast::Was(old) = &past { Some(cells(old)) } else { None };
                    let group = old.map(|row| row.group).unwrap_or_default();
                    BalanceRow { id, cells: cells(weapon), was, past: past.clone(), group, weapon: weapon.clone() }
                }
            });
        }
        if holds_order && is_same_view && is_same_set {
            let places: BTreeMap<&DocumentId, usize> = order.iter().zip(0..).collect();
            self.rows.sort_by_key(|row| places[&row.id]);
        } else {
            self.sort(view);
        }
        !is_same_view || !self.rows.iter().map(|row| row.id).eq(order)
    }

    fn sort(&mut self, view: &GridView) {
        let column = view.sort.as_ref().and_then(|key| self.columns.iter().position(|column| column.key() == *key));
        if let Some(column) = column {
            let is_missing = |row: &BalanceRow| row.cells[column] == StatCell::Number(None);
            self.rows.sort_by(|a, b| {
                let order = a.cells[column].order(&b.cells[column]);
                is_missing(a).cmp(&is_missing(b)).then(if view.descending { order.reverse() } else { order })
            });
        }
        if !view.grouped {
            return;
        }
        // The built-in weapons have no class, and their outlines say as much.
        let has_classes = self.rows.iter().any(|row| !row.weapon.class.trim().is_empty());
        for row in &mut self.rows {
            row.group = match row.weapon.class.trim() {
                _ if !has_classes => row.weapon.model.silhouette.to_value().to_string(),
                "" => "No class".to_owned(),
                class => class.to_owned(),
            };
        }
        self.rows
            .sort_by_cached_key(|row| (has_classes && row.weapon.class.trim().is_empty(), row.group.to_lowercase()));
    }
}
