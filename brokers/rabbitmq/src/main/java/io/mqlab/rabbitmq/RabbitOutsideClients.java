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
import io.mqlab.rabbitmq.settings.QueueType;
import java.util.List;
import java.util.Map;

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
          "a queue's name has at most 255 bytes, and does not start with 'amq.'.");
    }
    Topics.Created shape = (Topics.Created) scenario.topics();
    refuseIf(shape.partitions() > 1, "--partitions: a queue has none.");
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
                  setting + " is for mqlab's own clients, and here the clients are yours.");
              refuseIf(ofQueue && topics.isEmpty(), setting + ownQueues);
            });
    if (scenario.app().isEmpty()) {
      return scenario;
    }
    refuseIf(
        rules.type() == QueueType.STREAM,
        "--app cannot go with streams, since nothing shows how far a stream's reader has got.");
    // As it ships, a broker takes two minutes to give up on a client that has gone silent.
    return scenario.cluster().timeouts().shortened()
        ? scenario.withSettings(scenario.settings().overBrokerDefaults(Map.of("heartbeat", "10")))
        : scenario;
  }
}
