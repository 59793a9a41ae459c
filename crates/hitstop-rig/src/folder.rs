//! One rig from a folder of files, as animation sites give them: a model, and a file for each clip.

use crate::bind::{Binding, Skeleton};
use crate::clip::MAX_KEY_NUMBERS;
use crate::container::FBX_HELP;
use crate::error::{Error, LoadError, quoted};
use crate::{Asset, Clip, Rig};

const MAX_FILES: usize = 1024;
/// The most nodes in all files, counted once for each clip, as each clip is bound bone by bone.
const MAX_BONES_TO_BIND: usize = 1 << 22;

/// What [`Rig::load_folder`] made of a folder.
#[derive(Clone, Debug)]
pub struct Folder {
    /// The model's nodes and meshes, with the clips of every file.
    pub rig: Rig,
    /// The file that gave the nodes and meshes. The paths of the rig's images start at that file.
    pub model: String,
    /// The files that gave the model or a clip.
    pub used: Vec<String>,
    /// What was passed over, and why.
    pub notes: Vec<String>,
}

struct File<'a> {
    path: &'a str,
    skeleton: Skeleton,
    clips: Vec<Clip>,
}

impl Rig {
    /// Reads the `.glb` and `.gltf` files among `paths` as one rig.
    ///
    /// The model is the file with the most skinned vertices; with none, the most vertices. The other files' clips are
    /// bound to it by bone name. A file's only clip is named after the file; several become `file|clip`. The model's
    /// clips come first, then the others in order of path.
    ///
    /// `paths`, and those that `resolver` is given, are relative to the folder, with `/` between their parts.
    ///
    /// # Errors
    /// If there is no glTF file, if [`Rig::load`] refuses one, or if together they are past a limit of size. Each
    /// error's place starts with its file.
    pub fn load_folder<'a>(
        paths: impl IntoIterator<Item = &'a str>,
        mut resolver: impl FnMut(&str) -> Result<Vec<u8>, String>,
    ) -> Result<Folder, LoadError> {
        let mut paths: Vec<_> = paths.into_iter().collect();
        paths.sort_unstable();
        let fbx: Vec<_> = paths.iter().copied().filter(|path| has_extension(path, "fbx")).collect();
        paths.retain(|path| has_extension(path, "glb") || has_extension(path, "gltf"));
        if paths.is_empty() && !fbx.is_empty() {
            return Err(Error::new("", "the folder holds FBX files, and rigs must be glTF", FBX_HELP).into());
        }
        let (mut files, model, asset) = read_all(&paths, &mut resolver)?;
        let model = files.remove(model);
        let mut folder = merge(model, asset, &files)?;
        if let Some(path) = fbx.iter().find(|fbx| !paths.iter().any(|path| stem(path) == stem(fbx))) {
            folder.notes.push(format!("FBX files, such as {}, are passed over; {FBX_HELP}", quoted(path)));
        }
        Ok(folder)
    }
}

fn stem(path: &str) -> &str {
    let name = path.rsplit('/').next().unwrap_or(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

fn has_extension(path: &str, wanted: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, extension)| extension.eq_ignore_ascii_case(wanted))
}

/// The files, and the model's index and data. Every file may hold a copy of the meshes, and only one is kept.
fn read_all<'a>(
    paths: &[&'a str],
    resolver: &mut dyn FnMut(&str) -> Result<Vec<u8>, String>,
) -> Result<(Vec<File<'a>>, usize, Asset), LoadError> {
    if paths.len() > MAX_FILES {
        return Err(Error::too_large("", format!("the folder holds more than {MAX_FILES} glTF files")).into());
    }
    let (mut files, mut errors, mut model) = (Vec::new(), LoadError::default(), None);
    let (mut numbers, mut bones) = (0, 0);
    for &path in paths {
        let rig = match read(path, resolver) {
            Ok(rig) => rig,
            Err(refusal) => {
                refusal.errors.into_iter().for_each(|error| errors.add(in_file(error, path)));
                continue;
            }
        };
        numbers += rig.clips.iter().flat_map(|clip| &clip.channels).map(|c| c.keys.numbers.len()).sum::<usize>();
        bones += rig.nodes.len() * rig.clips.len().max(1);
        if numbers > MAX_KEY_NUMBERS || bones > MAX_BONES_TO_BIND {
            return Err(Error::too_large("", "the folder's files hold too many bones and keys in all").into());
        }
        let size = vertices(&rig);
        if model.as_ref().is_none_or(|(largest, _, _)| size > *largest) {
            model = Some((size, files.len(), rig.asset));
        }
        files.push(File { path, skeleton: Skeleton::new(rig.nodes, rig.order), clips: rig.clips });
    }
    let none = || Error::new("", "the folder holds no .glb or .gltf file", "put the model and its clips in it");
    let (_, model, asset) = errors.or(model)?.ok_or_else(none)?;
    Ok((files, model, asset))
}

fn read(path: &str, resolver: &mut dyn FnMut(&str) -> Result<Vec<u8>, String>) -> Result<Rig, LoadError> {
    let bytes = resolver(path).map_err(|why| Error::new("", format!("cannot be read: {why}"), "copy it again"))?;
    let folder = &path[..path.rfind('/').map_or(0, |slash| slash + 1)];
    Rig::load(&bytes, |beside| resolver(&format!("{folder}{beside}")))
}

fn in_file(error: Error, path: &str) -> Error {
    let separator = if error.place.is_empty() { "" } else { ": " };
    Error { place: format!("{}{separator}{}", quoted(path), error.place), ..error }
}

/// How many are skinned, and how many there are.
fn vertices(rig: &Rig) -> (usize, usize) {
    let document = rig.asset.document();
    let count = |mesh: &crate::document::Mesh| {
        let positions = mesh.primitives.iter().filter_map(|primitive| primitive.attributes.get("POSITION"));
        positions.fold(0, |sum: usize, &accessor| sum.saturating_add(rig.asset.numbers_in(accessor)))
    };
    let counts: Vec<_> = document.meshes.iter().map(count).collect();
    rig.shown_meshes().into_iter().fold((0, 0), |(skinned, all), (node, mesh)| {
        let own = if document.nodes[node].skin.is_some() { counts[mesh] } else { 0 };
        (skinned.saturating_add(own), all.saturating_add(counts[mesh]))
    })
}

fn merge(model: File, asset: Asset, others: &[File]) -> Result<Folder, LoadError> {
    let (mut used, mut notes) = (vec![model.path.to_owned()], Vec::new());
    let mut clips = named(&model, |clip| clip.clone());
    for file in others {
        let binding = Binding::new(&model.skeleton, &file.skeleton, &file.clips);
        let mut keyed: Vec<_> = file.clips.iter().flat_map(Clip::nodes).collect();
        keyed.sort_unstable();
        keyed.dedup();
        let bound = keyed.iter().filter(|&&node| binding.binds(node)).count();
        let (path, model_path) = (quoted(file.path), quoted(model.path));
        if keyed.is_empty() {
            notes.push(format!("{path} is passed over: it has no clip, and {model_path} is the model"));
        } else if bound * 4 < keyed.len() {
            let found = format!("{model_path} has {bound} of the {} bones that it moves", keyed.len());
            notes.push(format!("{path} is passed over: {found}; export it from the model's skeleton"));
        } else {
            clips.extend(named(file, |clip| binding.apply(clip)));
            used.push(file.path.into());
        }
    }
    let rig = Rig { asset, nodes: model.skeleton.nodes, order: model.skeleton.order, clips };
    rig.check_magnitudes()?;
    Ok(Folder { rig, model: model.path.into(), used, notes })
}

/// A file's clips under their new names. Exporters often add an empty take beside the one clip, which does not count.
fn named(file: &File, bind: impl Fn(&Clip) -> Clip) -> Vec<Clip> {
    let stem = stem(file.path);
    let clips: Vec<_> = file.clips.iter().enumerate().filter(|(_, clip)| !clip.channels.is_empty()).collect();
    let rename = |&(index, clip): &(usize, &Clip)| match &clip.name {
        _ if clips.len() == 1 => stem.to_owned(),
        Some(own) => format!("{stem}|{own}"),
        None => format!("{stem}|{stem} {index}"),
    };
    clips.iter().map(|entry| Clip { name: Some(rename(entry)), ..bind(entry.1) }).collect()
}
