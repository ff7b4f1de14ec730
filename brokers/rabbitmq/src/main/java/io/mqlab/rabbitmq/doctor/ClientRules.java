package io.mqlab.rabbitmq.doctor;

import static io.mqlab.api.broker.Finding.Severity.CRITICAL;
import static io.mqlab.api.broker.Finding.Severity.WARNING;

import io.mqlab.ability.doctor.Diagnosis;
import io.mqlab.ability.doctor.Doctor.ClientFile;
import io.mqlab.ability.doctor.Observed;
import io.mqlab.ability.doctor.Rule;
import io.mqlab.ability.doctor.RuleOutput;
import io.mqlab.api.BadInputException;
import io.mqlab.api.scenario.KeyUse;
import io.mqlab.api.scenario.Setting;
import io.mqlab.api.scenario.Settings;
import io.mqlab.rabbitmq.files.RabbitFormats;
import io.mqlab.rabbitmq.settings.ClientKey;
import java.util.List;
import java.util.Optional;

/** The rules on a client's file. Only one that speaks of delivery tells them anything. */
final class ClientRules {
  private static final List<Rule<ClientFile>> ALL =
      List.of(
          new Rule<>("invalid-setting", ClientRules::invalid),
          unsafe(
              "no-confirms",
              ClientKey.CONFIRMS,
              false,
              "The publisher never learns of a message that a broken connection or a crash takes."),
          unsafe(
              "auto-ack",
              ClientKey.AUTO_ACK,
              true,
              "The broker forgets a message as it sends it, so what a consumer holds dies with it."
                  + RuleOutput.demonstration("rabbitmq-auto-ack")));

  private ClientRules() {}

  static Optional<Diagnosis> check(ClientFile file) {
    return file.settings().all().stream().anyMatch(it -> it.scope().isKindOfClient())
        ? Optional.of(Diagnosis.of(file, ALL))
        : Optional.empty();
  }

  private static void invalid(ClientFile file, RuleOutput output) {
    for (Setting setting : file.settings().all()) {
      for (ClientKey key : ClientKey.values()) {
        if (key.toString().equals(setting.name()) && !setting.value().contains("${")) {
          try {
            key.form.read(setting.value());
          } catch (BadInputException e) {
            output.add(
                CRITICAL,
                setting.place(),
                key + ": " + e.getMessage(),
                "The client refuses to start.",
                "Correct it.");
          }
        }
      }
    }
  }

  private static Rule<ClientFile> unsafe(String rule, ClientKey key, boolean risky, String why) {
    return new Rule<>(
        rule,
        (file, output) -> {
          Settings settings = file.settings();
          String value = settings.in(key.scope).getOrDefault(key.text, Boolean.toString(!risky));
          if (!value.matches("true|false")) {
            throw new Observed.Unseen(key + " is not valid, or is filled in later.");
          }
          if (Boolean.parseBoolean(value) == risky) {
            output.add(
                WARNING,
                settings.origin(key.toString()).map(KeyUse::place).orElse(file.name()),
                "The client has " + key + "=" + value + ".",
                why,
                "Set " + RabbitFormats.spell(settings, key, Boolean.toString(!risky)) + ".");
          }
        });
  }
}
