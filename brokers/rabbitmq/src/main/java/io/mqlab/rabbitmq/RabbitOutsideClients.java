package io.mqlab.rabbitmq;

import static io.mqlab.api.BadInputException.refuseIf;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.mqlab.api.deploy.OutsideClients;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Scope;
import io.mqlab.api.scenario.Topics;
import io.mqlab.rabbitmq.settings.ClientKey;
import io.mqlab.rabbitmq.settings.ClusterAccess;
import io.mqlab.rabbitmq.settings.QueueArguments;
import io.mqlab.rabbitmq.settings.QueuePlan;
import java.util.List;

/** Clients declare their own queues, so only a policy of the scenario's reaches those. */
final class RabbitOutsideClients implements OutsideClients {
  private static final int LONGEST_NAME_BYTES = 255;

  @Override
  public int usualPort() {
    return ClusterAccess.PLAIN_PORT;
  }

  @Override
  public Scenario prepare(Scenario scenario, List<String> topics) {
    for (String queue : topics) {
      refuseIf(
          queue.startsWith("amq.") || queue.getBytes(UTF_8).length > LONGEST_NAME_BYTES,
          "--topic: a queue's name has at most 255 bytes, and does not start with 'amq.'.");
    }
    Topics.Created shape = (Topics.Created) scenario.topics();
    refuseIf(shape.partitions() > 1, "--partitions: a queue has none. Name several: --topic a,b.");
    String ownQueues =
        " is for queues that mqlab creates, and clients declare their own. Give --topic NAME.";
    boolean ofFile = !scenario.settings().files().isEmpty();
    refuseIf(topics.isEmpty() && shape.replicas().isPresent() && !ofFile, "--replicas" + ownQueues);
    QueueArguments rules = QueuePlan.of(scenario).rules();
    scenario
        .settings()
        .check(
            Scope.TOPIC,
            setting -> {
              boolean ofQueue =
                  rules.arguments().containsKey(setting.key())
                      || setting.name().equals(ClientKey.DURABLE.toString());
              refuseIf(
                  !ofQueue && !rules.inForce().containsKey(setting.name()) && !setting.borrowed(),
                  setting
                      + " is for mqlab's own clients, and under 'mqlab up' the clients are yours.");
              refuseIf(ofQueue && topics.isEmpty(), setting + ownQueues);
            });
    return scenario;
  }
}
