//! Typed values out of buffer views: strides, normalised integers and sparse substitution.

use crate::Asset;
use crate::document::{Accessor, Sparse};
use crate::error::{Error, entry};
use glam::{DAffine3, DMat4};
use std::fmt;

/// The most numbers in one accessor. It also bounds those that are all zeros and so take no room in the file.
const MAX_NUMBERS: usize = 1 << 24;

/// The contents of an accessor.
#[derive(Clone, Debug, PartialEq)]
pub struct Values<T> {
    /// Numbers per element: 1 for a scalar, 3 for a `VEC3`, 16 for a `MAT4`.
    pub width: usize,
    /// The elements, one after the other.
    pub numbers: Vec<T>,
}

impl Asset {
    /// An accessor's numbers, with normalised integers scaled to -1..1 or 0..1.
    ///
    /// # Errors
    /// If the accessor is missing, malformed or too large, or holds a number that is not finite.
    #[doc(hidden)]
    pub fn floats(&self, accessor: usize) -> Result<Values<f32>, Error> {
        let values = self.read(accessor, |number| number as f32)?;
        match values.numbers.iter().position(|number| !number.is_finite()) {
            None => Ok(values),
            Some(at) => Err(Place(accessor).invalid(format!("element {} is not a finite number", at / values.width))),
        }
    }

    /// An accessor of indices or joints.
    ///
    /// # Errors
    /// If the accessor is missing, malformed or too large.
    pub(crate) fn integers(&self, accessor: usize) -> Result<Values<u32>, Error> {
        self.read(accessor, |number| number as u32)
    }

    /// For each joint of a skin, the matrix from the mesh's space to the joint's.
    ///
    /// # Errors
    /// If the skin is missing, or lacks a matrix for a joint.
    #[doc(hidden)]
    pub fn inverse_binds(&self, skin: usize) -> Result<Vec<DAffine3>, Error> {
        let found = entry(&self.document().skins, "skin", skin, "nodes")?;
        let Some(accessor) = found.inverse_bind_matrices else {
            return Ok(vec![DAffine3::IDENTITY; found.joints.len()]);
        };
        let values = self.floats(accessor)?;
        let (matrices, _) = values.numbers.as_chunks::<16>();
        let matrices = matrices.get(..found.joints.len()).filter(|_| values.width == 16);
        let matrices =
            matrices.ok_or_else(|| Error::invalid(format!("skins[{skin}]"), "needs a MAT4 for each joint"))?;
        Ok(matrices.iter().map(|m| DAffine3::from_mat4(DMat4::from_cols_array(&m.map(f64::from)))).collect())
    }

    /// How many numbers reading an accessor would give, for those who keep a budget.
    pub(crate) fn numbers_in(&self, accessor: usize) -> usize {
        let accessor = self.document().accessors.get(accessor);
        accessor.map_or(0, |accessor| accessor.count.saturating_mul(shape(accessor).map_or(1, |(c, r)| c * r)))
    }

    fn read<T: Copy + Default>(&self, index: usize, convert: impl Fn(f64) -> T) -> Result<Values<T>, Error> {
        let (accessor, place) = (entry(&self.document().accessors, "accessor", index, "")?, Place(index));
        let layout = Layout::of(accessor).ok_or_else(|| place.invalid("has an unknown type or component type"))?;
        if self.numbers_in(index) > MAX_NUMBERS {
            return Err(Error::too_large(place.to_string(), format!("holds more than {MAX_NUMBERS} numbers")));
        }
        let mut numbers = Vec::new();
        if let Some(view) = accessor.buffer_view {
            let elements = self.elements(view, accessor.byte_offset, accessor.count, layout, place)?;
            numbers.reserve_exact(self.numbers_in(index));
            elements.for_each(|element| numbers.extend(layout.numbers(element).map(&convert)));
        }
        numbers.resize(self.numbers_in(index), T::default());
        let mut values = Values { width: layout.columns * layout.rows, numbers };
        if let Some(sparse) = &accessor.sparse {
            self.substitute(sparse, layout, place, &mut values, convert)?;
        }
        Ok(values)
    }

    fn substitute<T>(
        &self,
        Sparse { count, indices, values: source }: &Sparse,
        layout: Layout,
        place: Place,
        values: &mut Values<T>,
        convert: impl Fn(f64) -> T,
    ) -> Result<(), Error> {
        let component = Component::of(indices.component_type).filter(|component| component.is_unsigned());
        let component = component.ok_or_else(|| place.invalid("its sparse indices are not unsigned integers"))?;
        let index_layout = Layout { component, normalized: false, columns: 1, rows: 1 };
        let indices = self.elements(indices.buffer_view, indices.byte_offset, *count, index_layout, place)?;
        let elements = self.elements(source.buffer_view, source.byte_offset, *count, layout, place)?;
        let mut free_from = 0;
        for (index, element) in indices.map(|bytes| component.read(bytes) as usize).zip(elements) {
            let target = values.numbers.chunks_exact_mut(values.width).nth(index).filter(|_| index >= free_from);
            let target =
                target.ok_or_else(|| place.invalid(format!("sparse index {index} is out of range or order")))?;
            target.iter_mut().zip(layout.numbers(element)).for_each(|(slot, number)| *slot = convert(number));
            free_from = index + 1;
        }
        Ok(())
    }

    /// The bytes from each element's start on, once it is known that all of them lie in the view.
    fn elements(
        &self,
        view: usize,
        offset: usize,
        count: usize,
        layout: Layout,
        place: Place,
    ) -> Result<impl Iterator<Item = &[u8]>, Error> {
        let (bytes, size) = (self.view(view, place)?, layout.size());
        let stride = self.document().buffer_views[view].byte_stride.filter(|&stride| stride != 0).unwrap_or(size);
        if stride < size {
            return Err(place.invalid(format!("its elements take {size} bytes, but their stride is {stride}")));
        }
        let end = count.saturating_sub(1).saturating_mul(stride).saturating_add(offset).saturating_add(size);
        if count > 0 && end > bytes.len() {
            return Err(place.invalid(format!("its {count} elements run past the end of buffer view {view}")));
        }
        Ok((0..count).map(move |element| &bytes[offset + element * stride..]))
    }
}

#[derive(Clone, Copy)]
struct Place(usize);

impl Place {
    fn invalid(self, message: impl Into<String>) -> Error {
        Error::invalid(self.to_string(), message)
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "accessors[{}]", self.0)
    }
}

/// How one element lies in memory.
#[derive(Clone, Copy)]
pub(crate) struct Layout {
    component: Component,
    normalized: bool,
    columns: usize,
    rows: usize,
}

impl Layout {
    pub(crate) fn of(accessor: &Accessor) -> Option<Self> {
        let (columns, rows) = shape(accessor)?;
        Some(Self {
            component: Component::of(accessor.component_type)?,
            normalized: accessor.normalized,
            columns,
            rows,
        })
    }

    /// The columns of a matrix start on multiples of four bytes.
    fn column_size(self) -> usize {
        (self.rows * self.component.size()).next_multiple_of(if self.columns > 1 { 4 } else { 1 })
    }

    fn size(self) -> usize {
        self.columns * self.column_size()
    }

    fn numbers(self, element: &[u8]) -> impl Iterator<Item = f64> {
        (0..self.columns * self.rows).map(move |at| {
            let offset = at / self.rows * self.column_size() + at % self.rows * self.component.size();
            self.scaled(self.component.read(&element[offset..]))
        })
    }

    /// What a stored number stands for.
    pub(crate) fn scaled(self, stored: f64) -> f64 {
        match self.component {
            Component::I8 if self.normalized => (stored / 127.0).max(-1.0),
            Component::U8 if self.normalized => stored / 255.0,
            Component::I16 if self.normalized => (stored / 32767.0).max(-1.0),
            Component::U16 if self.normalized => stored / 65535.0,
            _ => stored,
        }
    }
}

/// Columns and rows.
fn shape(accessor: &Accessor) -> Option<(usize, usize)> {
    Some(match accessor.shape.as_str() {
        "SCALAR" => (1, 1),
        "VEC2" => (1, 2),
        "VEC3" => (1, 3),
        "VEC4" => (1, 4),
        "MAT2" => (2, 2),
        "MAT3" => (3, 3),
        "MAT4" => (4, 4),
        _ => return None,
    })
}

#[derive(Clone, Copy)]
enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl Component {
    fn of(code: usize) -> Option<Self> {
        Some(match code {
            5120 => Self::I8,
            5121 => Self::U8,
            5122 => Self::I16,
            5123 => Self::U16,
            5125 => Self::U32,
            5126 => Self::F32,
            _ => return None,
        })
    }

    fn is_unsigned(self) -> bool {
        matches!(self, Self::U8 | Self::U16 | Self::U32)
    }

    fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    fn read(self, b: &[u8]) -> f64 {
        match self {
            Self::I8 => (b[0] as i8).into(),
            Self::U8 => b[0].into(),
            Self::I16 => i16::from_le_bytes([b[0], b[1]]).into(),
            Self::U16 => u16::from_le_bytes([b[0], b[1]]).into(),
            Self::U32 => u32::from_le_bytes([b[0], b[1], b[2], b[3]]).into(),
            Self::F32 => f32::from_le_bytes([b[0], b[1], b[2], b[3]]).into(),
        }
    }
}
