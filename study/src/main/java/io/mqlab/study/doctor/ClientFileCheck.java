package io.mqlab.study.doctor;

import static io.mqlab.api.result.Finding.Severity.WARNING;

import io.mqlab.api.BadInputException;
import io.mqlab.api.broker.Broker;
import io.mqlab.api.broker.ClientFormats;
import io.mqlab.api.doctor.Diagnosis;
import io.mqlab.api.doctor.Doctor;
import io.mqlab.api.doctor.Notes;
import io.mqlab.api.doctor.Rule;
import io.mqlab.api.scenario.Settings;
import io.mqlab.api.settings.KeyUse;
import io.mqlab.engine.Brokers;
import io.mqlab.store.scenario.ClientConfig;
import io.mqlab.store.scenario.Draft;
import io.mqlab.store.scenario.Option;
import io.mqlab.store.scenario.Secrets;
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
      Draft options,
      Map<String, String> environment,
      Optional<Duration> processingTime) {
    List<ClientFileCheck> checks = new ArrayList<>();
    List<String> refusals = new ArrayList<>();
    for (Broker broker : Brokers.all()) {
      Optional<ClientFormats> formats =
          broker
              .clientFormats()
              .filter(it -> !options.has(Option.CONFIG_FORMAT) || !it.names().isEmpty());
      if (formats.isEmpty() || broker.doctor().isEmpty()) {
        continue;
      }
      Settings settings =
          Secrets.hiddenInFiles(
              ClientConfig.read(file, formats.get(), options, environment, Optional.empty()));
      Doctor.ClientFile read = new Doctor.ClientFile(file.toString(), settings, processingTime);
      Secrets.hiding(
              Secrets.in(settings.all())::scrub, () -> broker.doctor().get().checkClient(read))
          .map(found -> found.and(Diagnosis.of(settings, UNREAD)))
          .ifPresent(found -> checks.add(new ClientFileCheck(file.toString(), settings, found)));
      settings.refused().stream()
          .filter(key -> key.name() != null)
          .forEach(
              key ->
                  refusals.add(
                      " "
                          + key.key()
                          + ", at "
                          + key.place()
                          + ", cannot be checked. "
                          + key.why()));
    }
    if (checks.isEmpty()) {
      throw new BadInputException(
          file
              + " holds no setting of a producer or consumer that mqlab knows."
              + refusals.stream()
                  .findFirst()
                  .orElse(" docs/your-settings.md lists the formats that it reads."));
    }
    return checks;
  }

  private static void unread(Settings settings, Notes notes) {
    for (KeyUse key : settings.refused()) {
      notes.add(
          WARNING,
          key.file() + ":" + key.line(),
          key.key() + " may not do what it seems to: " + key.why(),
          "A client passes over a name that it does not know, so the default applies.",
          "Use the name that the client reads.");
    }
  }
}
