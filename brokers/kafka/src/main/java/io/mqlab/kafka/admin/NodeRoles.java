package io.mqlab.kafka.admin;

import io.mqlab.api.Address;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Step.Role;
import io.mqlab.kafka.settings.ClientSettings;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.common.internals.Topic;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.DescribeQuorumRequest;
import org.apache.kafka.common.requests.DescribeQuorumResponse;

/**
 * Finds the active controller and the coordinators of a started cluster.
 *
 * @param controllers their own listeners, by node
 */
public record NodeRoles(Scenario scenario, NodeLeaders leaders, Map<String, Address> controllers) {
  public static final Set<Role> ALL =
      Set.of(
          Role.CONTROLLER, Role.COORDINATOR, Role.GROUP_COORDINATOR, Role.TRANSACTION_COORDINATOR);

  /** The clients are mqlab's own, if the cluster has those. */
  public Optional<String> holder(Role role, Optional<ClientSettings> clients) {
    return switch (role) {
      case CONTROLLER -> controller();
      case COORDINATOR ->
          holder(
              scenario.queues() ? Role.GROUP_COORDINATOR : Role.TRANSACTION_COORDINATOR, clients);
      case GROUP_COORDINATOR ->
          leaders.coordinator(Topic.GROUP_METADATA_TOPIC_NAME, clients.map(it -> it.groupId(0)));
      case TRANSACTION_COORDINATOR ->
          leaders.coordinator(
              Topic.TRANSACTION_STATE_TOPIC_NAME, clients.map(it -> it.transactionalId(0)));
      default -> Optional.empty();
    };
  }

  /** Only a controller that takes itself for the leader answers. The newest of them is. */
  private Optional<String> controller() {
    DescribeQuorumRequest question =
        new DescribeQuorumRequest.Builder(
                DescribeQuorumRequest.singletonRequest(Topic.CLUSTER_METADATA_TOPIC_PARTITION))
            .build((short) 0);
    return controllers.entrySet().stream()
        .flatMap(
            node ->
                NodeLeaders.ask(node.getValue(), question).stream()
                    .flatMap(answer -> ((DescribeQuorumResponse) answer).data().topics().stream())
                    .flatMap(topic -> topic.partitions().stream())
                    .filter(quorum -> quorum.errorCode() == Errors.NONE.code())
                    .map(quorum -> Map.entry(node.getKey(), quorum.leaderEpoch())))
        .max(Map.Entry.comparingByValue())
        .map(Map.Entry::getKey);
  }
}
