package io.mqlab.engine.up;

import io.mqlab.api.broker.Finding;
import io.mqlab.engine.cluster.StartedCluster;
import io.mqlab.lab.cluster.Server;
import io.mqlab.result.run.Progress;
import io.mqlab.store.scenario.Secrets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What has gone wrong with a held cluster itself. The user is told of each thing once. */
final class ClusterProblems {
  private final Map<String, Finding> seen = new LinkedHashMap<>();
  private final Secrets secrets;
  private final Progress.Listener progress;

  ClusterProblems(Secrets secrets, Progress.Listener progress) {
    this.secrets = secrets;
    this.progress = progress;
  }

  void check(StartedCluster started) {
    for (Server node : started.cluster().nodes()) {
      node.crash()
          .ifPresent(
              why ->
                  add(
                      "node-crashed",
                      node.name(),
                      node.name() + " stopped by itself: " + why + "."));
    }
    started
        .lab()
        .failure()
        .ifPresent(
            why ->
                add(
                    "relay-bypassed",
                    "cluster",
                    "No cut or delay can be trusted, since " + why + "."));
  }

  void add(String rule, String subject, String evidence) {
    Finding finding =
        new Finding(rule, Finding.Severity.WARNING, subject, secrets.scrub(evidence), null);
    if (seen.putIfAbsent(rule + " " + subject, finding) == null) {
      progress.note("Warning: " + finding.evidence());
    }
  }

  List<Finding> findings() {
    return List.copyOf(seen.values());
  }
}
