package io.mqlab.rabbitmq;

import io.mqlab.ability.Sharing;
import io.mqlab.api.BadInputException;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Scope;
import io.mqlab.api.scenario.Setting;
import io.mqlab.api.scenario.Settings;
import io.mqlab.api.scenario.Target;
import io.mqlab.rabbitmq.settings.ClientKey;
import io.mqlab.rabbitmq.settings.QueuePlan;
import io.mqlab.rabbitmq.settings.QueueType;
import java.util.Optional;
import java.util.stream.Stream;

/** Several processes at one run's queues. */
record RabbitSharing(Opener opener) implements Sharing {
  /** Reaches the user's cluster, for a process that is alone or has a role. */
  @FunctionalInterface
  interface Opener {
    Shared open(Scenario scenario, Target.Running target, String runName, Optional<Role> role);
  }

  @Override
  public void validate(Scenario scenario) {
    QueuePlan plan = QueuePlan.of(scenario);
    if (plan.existing().isPresent()) {
      throw new BadInputException(
          "mqlab uses an existing queue only as its sole consumer, which workers are not. Leave out"
              + " --topic.");
    }
    if (plan.rules().type() == QueueType.STREAM) {
      throw new BadInputException(
          "AMQP 0-9-1 keeps no place in a stream, so workers could not hand one over. Use quorum or"
              + " classic queues.");
    }
    if (plan.options().on(ClientKey.AUTO_DELETE)) {
      throw plan.options()
          .problem(
              ClientKey.AUTO_DELETE, "would delete a queue when one worker's consumers leave it.");
    }
  }

  @Override
  public Settings controlSettings(Settings users) {
    Stream<Setting> connecting =
        users.all().stream()
            .filter(
                it ->
                    it.scope() == Scope.CLIENT
                        && Stream.of(ClientKey.values())
                            .noneMatch(
                                key -> key.scope != Scope.CLIENT && key.text.equals(it.key())));
    // Neither a disk nor a replica then stands between two workers.
    Stream<Setting> prompt =
        Stream.of(
            new Setting(Scope.TOPIC, "x-queue-type", "classic", "mqlab", false),
            new Setting(Scope.PRODUCER, ClientKey.PERSISTENT.text, "false", "mqlab", false));
    return new Settings(Stream.concat(connecting, prompt).toList());
  }

  @Override
  public Shared connect(Scenario scenario, Target.Running target, String runName, Role role) {
    return opener.open(scenario, target, runName, Optional.of(role));
  }
}
