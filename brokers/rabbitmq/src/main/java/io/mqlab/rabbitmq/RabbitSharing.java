package io.mqlab.rabbitmq;

import static io.mqlab.api.BadInputException.refuseIf;

import io.mqlab.ability.Sharing;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Scope;
import io.mqlab.api.scenario.Setting;
import io.mqlab.api.scenario.Target;
import io.mqlab.rabbitmq.admin.ManagementApi;
import io.mqlab.rabbitmq.settings.ClientKey;
import io.mqlab.rabbitmq.settings.ClusterAccess;
import io.mqlab.rabbitmq.settings.QueuePlan;
import io.mqlab.rabbitmq.settings.QueueType;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Several processes at one run's queues. */
final class RabbitSharing implements Sharing {
  @Override
  public void validate(Scenario scenario) {
    QueuePlan plan = QueuePlan.of(scenario);
    refuseIf(
        plan.existing().isPresent(),
        "mqlab uses an existing queue only as its sole consumer, which workers are not. Leave out"
            + " --topic.");
    refuseIf(
        plan.rules().type() == QueueType.STREAM,
        "AMQP 0-9-1 keeps no place in a stream, so workers could not hand one over. Use quorum or"
            + " classic queues.");
    plan.options()
        .refuseIfOn(
            ClientKey.AUTO_DELETE, "would delete a queue when one worker's consumers leave it.");
  }

  @Override
  public boolean neededToConnect(Setting setting) {
    return setting.scope() == Scope.CLIENT
        && Stream.of(ClientKey.values())
            .noneMatch(key -> key.scope != Scope.CLIENT && key.text.equals(setting.key()));
  }

  /** Neither a disk nor a replica then stands between two workers. */
  @Override
  public Map<String, String> promptDelivery() {
    return Map.of("topic.x-queue-type", "classic", ClientKey.PERSISTENT.toString(), "false");
  }

  @Override
  public Shared connect(Scenario scenario, Target.Running target, String runName, Role role) {
    QueuePlan plan = QueuePlan.of(scenario);
    ClusterAccess access = ClusterAccess.of(target, plan.options());
    Optional<ManagementApi> management = RabbitBroker.management(scenario, access, plan.options());
    return new SessionSetup(plan, access, runName, role).onUsersCluster(management);
  }
}
