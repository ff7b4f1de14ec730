package io.mqlab.study.doctor;

import static io.mqlab.api.BadInputException.refuseIf;
import static io.mqlab.api.broker.Finding.Severity.WARNING;

import io.mqlab.ability.doctor.Diagnosis;
import io.mqlab.ability.doctor.Doctor;
import io.mqlab.ability.doctor.Rule;
import io.mqlab.ability.doctor.RuleOutput;
import io.mqlab.ability.settings.ClientFormats;
import io.mqlab.api.broker.Broker;
import io.mqlab.api.scenario.KeyUse;
import io.mqlab.api.scenario.Settings;
import io.mqlab.engine.PlugIns;
import io.mqlab.store.scenario.Option;
import io.mqlab.store.scenario.ScenarioDraft;
import io.mqlab.store.scenario.Secrets;
import io.mqlab.store.settings.ClientConfig;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What one broker's doctor makes of an application's file. */
public record ClientFileCheck(String name, Settings settings, Diagnosis diagnosis) {
  private static final List<Rule<Settings>> UNREAD =
      List.of(new Rule<>("invalid-setting", ClientFileCheck::unread));

  /** A check for each broker that the file is for. */
  public static List<ClientFileCheck> of(
      Path file,
      ScenarioDraft options,
      Map<String, String> environment,
      Optional<Duration> processingTime) {
    List<ClientFileCheck> checks = new ArrayList<>();
    List<String> refusals = new ArrayList<>();
    for (Broker broker : PlugIns.all()) {
      Optional<ClientFormats> formats =
          broker
              .ability(ClientFormats.class)
              .filter(it -> !options.has(Option.CONFIG_FORMAT) || !it.names().isEmpty());
      if (formats.isEmpty() || broker.ability(Doctor.class).isEmpty()) {
        continue;
      }
      Settings settings =
          Secrets.hiddenInFiles(
              ClientConfig.read(file, formats.get(), options, environment, Optional.empty()));
      Doctor.ClientFile read = new Doctor.ClientFile(file.toString(), settings, processingTime);
      Secrets.hiding(
              Secrets.in(settings.all())::scrub,
              () -> broker.ability(Doctor.class).get().checkClient(read))
          .map(found -> found.and(Diagnosis.of(settings, UNREAD)))
          .ifPresent(found -> checks.add(new ClientFileCheck(file.toString(), settings, found)));
      settings.refused().stream()
          .filter(key -> key.name() != null)
          .map(
              key ->
                  " %s, at %s, cannot be checked. %s".formatted(key.key(), key.place(), key.why()))
          .forEach(refusals::add);
    }
    refuseIf(
        checks.isEmpty(),
        file
            + " holds no setting of a producer or consumer that mqlab knows."
            + refusals.stream()
                .findFirst()
                .orElse(" docs/your-settings.md lists the formats that it reads."));
    return checks;
  }

  private static void unread(Settings settings, RuleOutput output) {
    for (KeyUse key : settings.refused()) {
      output.add(
          WARNING,
          key.file() + ":" + key.line(),
          key.key() + " may not do what it seems to: " + key.why(),
          "A client passes over a name that it does not know, so the default applies.",
          "Use the name that the client reads.");
    }
  }
}
