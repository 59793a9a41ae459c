//! Generates the event API's messages, ids and router from its `.proto` file.

use std::error::Error;
use std::path::Path;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=proto");
    let files = protox::compile(["hitstop.proto"], ["proto"])?;
    let file = &files.file[0];
    let ids = file.enum_type.iter().find(|it| it.name() == "MessageId").ok_or("there is no MessageId")?;
    let (mut impls, mut methods, mut arms) = (String::new(), String::new(), String::new());
    for message in file.message_type.iter().map(|it| it.name()).filter(|name| name.contains('_')) {
        let name = message.replace('_', "");
        let id = ids.value.iter().find(|id| id.name().replace('_', "").eq_ignore_ascii_case(&name));
        let id = id.ok_or(format!("{message} has no MessageId"))?;
        let (number, method) = (id.number(), id.name()[2..].to_lowercase());
        let direction = if message.starts_with("C_") { "ToServer" } else { "ToClient" };
        impls += &format!("impl Framed for {name} {{ const ID: u16 = {number}; }}\nimpl {direction} for {name} {{}}\n");
        if message.starts_with("C_") {
            methods += &format!("fn {method}(message: {name}) -> Result<Self, String>;\n");
            arms += &format!("{number} => R::{method}(decode(body)?),\n");
        }
    }
    let router = format!(
        "{impls}
        /// What a client's messages are made into.
        pub(crate) trait Handler: Sized {{ {methods} }}
        fn dispatch<R: Handler>(id: u16, body: &[u8]) -> Result<R, String> {{
            match id {{ {arms} _ => Err(unknown(id)) }}
        }}"
    );
    std::fs::write(Path::new(&std::env::var("OUT_DIR")?).join("router.rs"), router)?;
    Ok(prost_build::compile_fds(files)?)
}
