// The groups of students whose failures have one cause.

function drawClusterBody(cluster) {
  const others = cluster.others.map(({ name, students }) =>
    (students === cluster.members.length ? name : `${name} (${students} of them)`));
  if (cluster.otherCount > others.length) others.push(`and ${cluster.otherCount - others.length} more`);
  const showThem = () => showSubset({ cluster: cluster.number });
  const example = link(cluster.sheet.label, () => showStudent(cluster.sheet, { test: cluster.test.name }));
  const body = drawTestBody(cluster.sheet, cluster.test);
  body.querySelector(".copyable")?.remove();
  if (cluster.otherCount > 0) body.prepend(make("p", {}, "Test: ", make("code", {}, cluster.test.name)));
  body.append(others.length ? quiet(`Also on: ${others.join(", ")}`) : "",
    make("p", {}, make("button", { className: "members", onclick: showThem }, "Show these students"),
      make("span", { className: "quiet" }, " The example is from "), example));
  return body;
}

function drawCluster(cluster) {
  const failure = recordAt(cluster.test.failure, readFailure);
  const cause = failure?.mistake?.text || failure?.hint || cluster.test.summary;
  const summary = make("summary", {}, make("b", {}, cluster.title), " ", make("small", { className: "said" }, cause));
  const open = cluster.number === (address().cluster ?? "1");
  return lazyDetails({ className: "cluster", open }, summary, () => drawClusterBody(cluster));
}

function drawClusters() {
  const first = Math.max(5, Number(address().cluster) || 0);
  fillSection("clusters", `Failure clusters: ${data.clusterCount}`, clusters, { first, then: 50 }, drawCluster);
  if (data.clusterCount > clusters.length) {
    $("clusters").append(quiet(`The page leaves out the ${data.clusterCount - clusters.length} smallest.`));
  }
}
