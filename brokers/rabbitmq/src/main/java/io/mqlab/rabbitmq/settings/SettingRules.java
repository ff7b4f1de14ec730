package io.mqlab.rabbitmq.settings;

import static io.mqlab.api.BadInputException.refuseIf;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.mqlab.api.Words;
import io.mqlab.api.scenario.FaultKind;
import io.mqlab.api.scenario.Load;
import io.mqlab.api.scenario.Scenario;
import java.util.List;

/** Refuses what a scenario asks for and this plug-in cannot honour. */
record SettingRules(
    QueuePlan plan, Scenario scenario, ClientSettings options, QueueArguments rules) {
  void check() {
    checkScenario();
    checkClients();
    plan.existing().ifPresentOrElse(any -> checkExisting(), this::checkQueues);
  }

  private void checkScenario() {
    refuseIf(
        scenario.cluster().controllers() > 0,
        "RabbitMQ has no controllers of its own. Leave out --controllers.");
    refuseIf(
        !scenario.cluster().jmx().isEmpty(),
        "RabbitMQ has no JMX. Its metrics are at --management-url.");
    refuseIf(
        scenario.faults().needs(FaultKind.Need.MEMBERSHIP) && rules.type() != QueueType.QUORUM,
        "the fault membership needs quorum queues.");
    refuseIf(
        !rules.policy().isEmpty()
            && !scenario.startsCluster()
            && scenario.cluster().managementUrl() == null,
        "a policy, such as mirroring, can only be set through --management-url.");
  }

  private void checkClients() {
    refuseWith(options.off(ClientKey.CONFIRMS), ClientKey.CONFIRM_WINDOW, "without confirms");
    refuseWith(options.on(ClientKey.AUTO_ACK), ClientKey.ACK_EVERY, "with consumer.auto-ack=true");
    refuseWith(options.on(ClientKey.AUTO_ACK), ClientKey.PREFETCH, "with consumer.auto-ack=true");
    refuseWith(
        options.has(ClientKey.PRODUCER_CONNECTIONS),
        ClientKey.PRODUCER_CHANNELS,
        "beside producer.connections");
    refuseWith(
        options.has(ClientKey.CONSUMER_CONNECTIONS),
        ClientKey.CONSUMER_CHANNELS,
        "beside consumer.connections");
    Load load = scenario.load();
    refuseIdle(ClientKey.PRODUCER_CONNECTIONS, load.producers(), "producer");
    refuseIdle(ClientKey.CONSUMER_CONNECTIONS, load.consumers() * load.groups(), "consumer");
    int prefetch = options.number(ClientKey.PREFETCH);
    options.refuseIf(
        prefetch > 0 && options.number(ClientKey.ACK_EVERY) > prefetch,
        ClientKey.ACK_EVERY,
        "is above consumer.prefetch (" + prefetch + "), so no batch would fill.");
  }

  private void checkExisting() {
    refuseIf(
        scenario.load().producers() == 0,
        "reading a queue empties it, so mqlab reads only what it has sent. Give --producers.");
    refuseIf(plan.groups() > 1, "a queue gives each message out once, so it serves one group.");
    options.refuseIfOn(ClientKey.AUTO_ACK, "could remove others' messages from an existing queue.");
    options.refuseIf(
        options.number(ClientKey.ACK_EVERY) > 1,
        ClientKey.ACK_EVERY,
        "could remove others' messages from an existing queue.");
    options.refuseIf(
        options.has(ClientKey.EXPIRATION),
        ClientKey.EXPIRATION,
        "could send mqlab's messages to an existing queue's dead letters.");
    refuseWith(true, ClientKey.ROUTING_KEY, "on an existing queue, which is addressed by its name");
  }

  private void checkQueues() {
    QueueType type = rules.type();
    String remedy = " Set queue.x-queue-type=classic.";
    options.refuseIf(
        type != QueueType.CLASSIC && options.off(ClientKey.DURABLE),
        ClientKey.DURABLE,
        "can be false only on a classic queue." + remedy);
    options.refuseIf(
        type != QueueType.CLASSIC && options.on(ClientKey.AUTO_DELETE),
        ClientKey.AUTO_DELETE,
        "is for classic queues." + remedy);
    if (type == QueueType.STREAM) {
      refuseWith(true, ClientKey.EXPIRATION, "on a stream");
      refuseWith(true, ClientKey.PRIORITY, "on a stream");
      options.refuseIfOn(ClientKey.AUTO_ACK, "cannot be used on a stream.");
      options.refuseIf(
          options.number(ClientKey.PREFETCH) == 0,
          ClientKey.PREFETCH,
          "cannot be unlimited on a stream.");
    }
    refuseWith(
        type == QueueType.CLASSIC && !rules.arguments().containsKey("x-max-priority"),
        ClientKey.PRIORITY,
        "on a classic queue without queue.x-max-priority");
    checkRouting();
    checkZones();
  }

  /** Only a quorum queue's replicas are moved. Those of others fall as RabbitMQ lets them. */
  private void checkZones() {
    int nodes = scenario.cluster().nodes();
    int zones = scenario.cluster().zones().count();
    long copies =
        rules.arguments().get("x-initial-cluster-size") instanceof Long size
            ? size
            : rules.copies(nodes);
    refuseIf(
        zones > 1
            && zones < nodes
            && copies > 1
            && copies < nodes
            && !"nodes".equals(rules.policy().get("ha-mode")),
        ("the replicas of a %s queue cannot be spread over zones, so several might share one. Use"
                + " quorum queues, or give as many --replicas, or as many --zones, as nodes.")
            .formatted(rules.type()));
  }

  private void checkRouting() {
    String exchange = options.text(ClientKey.EXCHANGE_TYPE).orElseThrow();
    options.refuseIf(
        exchange.equals("fanout") && plan.partitions() > 1,
        ClientKey.EXCHANGE_TYPE,
        "fanout copies a message to every queue, so give --partitions 1.");
    options.refuseIf(
        exchange.equals("default") && plan.groups() > 1 && rules.type() != QueueType.STREAM,
        ClientKey.EXCHANGE_TYPE,
        "default reaches one queue, so it cannot serve several groups.");
    for (ClientKey key : List.of(ClientKey.ROUTING_KEY, ClientKey.BINDING_KEY)) {
      refuseWith(!exchange.matches("direct|topic"), key, "with a " + exchange + " exchange");
      String text = options.text(key).orElse(QueuePlan.PARTITION);
      options.refuseIf(
          plan.partitions() > 1 && !text.contains(QueuePlan.PARTITION),
          key,
          "must hold " + QueuePlan.PARTITION + ", to tell the partitions apart.");
      options.refuseIf(
          text.replace(QueuePlan.PARTITION, String.valueOf(plan.partitions()))
                  .getBytes(UTF_8)
                  .length
              > 255,
          key,
          "is longer than the 255 bytes that AMQP allows.");
    }
  }

  private void refuseIdle(ClientKey connections, int clients, String noun) {
    options.refuseIf(
        clients > 0 && options.has(connections) && options.number(connections) > clients,
        connections,
        "is above the " + Words.count(clients, noun) + ", each of which has one channel.");
  }

  private void refuseWith(boolean pointless, ClientKey key, String when) {
    options.refuseIf(pointless && options.typed(key), key, "has no effect " + when + ".");
  }
}
