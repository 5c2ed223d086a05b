//! Finding pipelines and datasets in a file: alone, as ARM resources, or as Kubernetes manifests.

use crate::definition::Node;
use crate::value::Kind;

/// `node`, and the resources that it lists.
fn all<'a>(node: &Node<'a>) -> Vec<Node<'a>> {
    let list =
        if node.value.kind() == Kind::Array { Some(node.clone()) } else { node.get("resources").or(node.get("items")) };
    [node.clone()].into_iter().chain(list.iter().flat_map(Node::children).flat_map(|inner| all(&inner))).collect()
}

fn body<'a>(resource: &Node<'a>) -> Option<Node<'a>> {
    resource.get("spec").or(resource.get("properties"))
}

pub fn is_stage(node: &Node) -> bool {
    node.text_of("type").is_some_and(|kind| kind.contains("@v"))
        || ["query", "expression", "window"].iter().any(|key| node.get(key).is_some())
        || (node.get("dataset").is_some() && node.get("outputPath").is_some())
        || node
            .get("properties")
            .is_some_and(|list| list.children().iter().any(|entry| entry.text_of("inputPath").is_some()))
}

pub fn pipelines<'a>(root: &Node<'a>) -> Vec<Node<'a>> {
    let is_pipeline = |node: &Node| {
        let stages = node.get("stages").filter(|stages| stages.value.kind() == Kind::Object);
        stages.is_some_and(|stages| node.get("input").is_some() || stages.children().iter().any(is_stage))
    };
    all(root).into_iter().flat_map(|resource| [body(&resource), Some(resource)]).flatten().filter(is_pipeline).collect()
}

pub fn dataset<'a>(root: &Node<'a>, name: &str) -> Option<Node<'a>> {
    let is_wanted = |resource: &Node| {
        let kind = resource.text_of("kind").or(resource.text_of("type")).unwrap_or_default().to_lowercase();
        let written =
            resource.get("metadata").and_then(|metadata| metadata.text_of("name")).or(resource.text_of("name"));
        // An ARM name is `INSTANCE/NAME`, or an expression that ends in the name, such as `[concat(x, '/NAME')]`.
        let written = written.unwrap_or_default();
        (kind == "dataset" || kind.ends_with("datasets"))
            && written.trim_end_matches(['\'', ')', ']']).rsplit(['/', '\'']).next() == Some(name)
    };
    body(&all(root).into_iter().find(is_wanted)?)
}
