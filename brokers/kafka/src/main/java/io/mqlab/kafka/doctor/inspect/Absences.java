package io.mqlab.kafka.doctor.inspect;

import io.mqlab.ability.doctor.Observed;
import io.mqlab.api.Deadline;
import java.util.Collection;
import java.util.List;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.clients.admin.QuorumInfo;
import org.apache.kafka.common.Node;

/**
 * What a cluster tells of nodes that are not all there, by their ids.
 *
 * @param left brokers that were up when the watch began, and are no longer
 * @param fenced brokers that are registered and not up, which only Kafka 4 tells
 * @param silent brokers that are listed as up, and did not answer
 * @param controllers those of the quorum that have not fetched from its leader of late
 */
public record Absences(
    List<Integer> left,
    List<Integer> fenced,
    List<Integer> silent,
    Observed<List<Integer>> controllers) {

  public static final Absences NONE =
      new Absences(List.of(), List.of(), List.of(), Observed.of(List.of()));

  /** Whether the quorum's leader was asked, and said nothing. */
  public boolean quorumIsSilent() {
    return controllers.reason().endsWith(AdminQuery.LATE);
  }

  /** A healthy voter fetches twice a second. */
  private static final long SILENT_VOTER_MS = 10_000;

  static Absences of(
      Admin admin, List<Node> atFirst, List<Node> up, List<Integer> silent, Deadline deadline) {
    var registered = admin.describeCluster(new DescribeClusterOptions().includeFencedBrokers(true));
    var quorum = admin.describeMetadataQuorum().quorumInfo();
    return new Absences(
        ids(atFirst).stream().filter(id -> !ids(up).contains(id)).toList(),
        ids(
            AdminQuery.maybe(registered.nodes(), deadline).orElse(List.of()).stream()
                .filter(Node::isFenced)
                .toList()),
        silent,
        AdminQuery.ask(quorum, deadline, "the controllers' quorum", "Describe on the cluster")
            .map(Absences::silentVoters));
  }

  /** All the times are by the leader's clock, and it gives the present for itself. */
  private static List<Integer> silentVoters(QuorumInfo quorum) {
    long now =
        quorum.voters().stream().mapToLong(it -> it.lastFetchTimestamp().orElse(0)).max().orElse(0);
    return quorum.voters().stream()
        .filter(it -> now - it.lastFetchTimestamp().orElse(0) > SILENT_VOTER_MS)
        .map(QuorumInfo.ReplicaState::replicaId)
        .sorted()
        .toList();
  }

  private static List<Integer> ids(Collection<Node> nodes) {
    return nodes.stream().map(Node::id).sorted().toList();
  }
}
