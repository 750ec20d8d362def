//! Text in, topics out, through the facade.

use tersely::Tersely;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (texts, _) = tersely_examples::support_messages()?;
    let fit = Tersely::builder().topics(8).build()?.fit(&texts)?;
    for topic in fit.model().topics() {
        println!("{:>3} messages: {}", topic.size(), topic.keywords().join(" "));
    }

    let label = &fit.model().predict(&["card payment declined abroad"])?[0];
    let topic = label.topic().and_then(|id| fit.model().topic(id)).ok_or("no topic")?;
    println!("\nThe new message is about {}", topic.name());
    Ok(())
}
