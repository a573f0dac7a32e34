//! The README's example. Run it in any project.
#![expect(clippy::print_stdout, reason = "an example shows its work")]

use chimera_interop::{Call, Interop, Offer, Vocabulary};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let interop = Interop::builder(".").build(); // the owner's home, variables and config.toml
    let catalog = interop.scan(); // cheap to repeat: parsed files are cached
    let tools = Vocabulary::Claude.tools(["Read", "Edit", "Bash"]);
    let session = interop.session(Offer::new(tools).authorizing_each_call());

    println!("{}\n", session.skills_prompt(&catalog));
    for agent in catalog.agents() {
        let run = session.start(agent)?; // system prompt, tools, model and notes
        let decision = run.authorize(&Call::new("Bash").with_command("git push"));
        println!("{} has {:?}\n  {decision}", agent.name(), run.grant().labels());
    }
    Ok(())
}
