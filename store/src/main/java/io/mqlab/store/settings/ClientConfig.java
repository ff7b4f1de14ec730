package io.mqlab.store.settings;

import io.mqlab.ability.settings.AppFile;
import io.mqlab.ability.settings.ClientFormats;
import io.mqlab.ability.settings.FileKey;
import io.mqlab.ability.settings.FileReading;
import io.mqlab.ability.settings.SpringKeys;
import io.mqlab.api.Attempts;
import io.mqlab.api.BadInputException;
import io.mqlab.api.Names;
import io.mqlab.api.Words;
import io.mqlab.api.scenario.FileUse;
import io.mqlab.api.scenario.KeyUse;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Scope;
import io.mqlab.api.scenario.Settings;
import io.mqlab.store.UserFiles;
import io.mqlab.store.scenario.Option;
import io.mqlab.store.scenario.OptionReader;
import io.mqlab.store.scenario.OptionValue;
import io.mqlab.store.scenario.ScenarioBundle;
import io.mqlab.store.scenario.ScenarioDraft;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The one reader of an application's own settings, for runs and for the doctor. */
public final class ClientConfig implements AppFile {
  private static final int MOST_REFUSALS = 10;

  private final Path path;
  private final Map<String, String> environment;
  private final Optional<Scenario> run;
  private final Optional<String> format;
  private final FileReading reading;
  private final Map<String, FileKey> keys = new LinkedHashMap<>();
  private final @Nullable Placeholders placeholders;

  private ClientConfig(
      Path path, ScenarioDraft options, Map<String, String> environment, Optional<Scenario> run) {
    this.path = path;
    this.environment = environment;
    this.run = run;
    OptionReader reader = new OptionReader(options, environment);
    this.format = reader.optional(Option.CONFIG_FORMAT, Names::normalize);
    List<String> chosen = reader.list(Option.PROFILE, String.class);
    List<FileKey> written = SettingsFile.read(path);
    BrokerFiles.refuseAmongClients(written);
    if (SpringProfiles.fits(path, written)) {
      SpringProfiles profiles = new SpringProfiles(path, chosen, environment);
      reading = new FileReading(path.toString(), profiles.all);
      profiles.inactive.forEach(reading::leaveOut);
      profiles.notes.forEach(reading::note);
      profiles.active.forEach(key -> add(SpringKeys.relaxed(key.key()), key));
      placeholders = new Placeholders(profiles.active, environment, run.isPresent());
    } else if (chosen.isEmpty()) {
      reading = new FileReading(path.toString(), written);
      written.forEach(key -> add(key.section() + " " + key.key(), key));
      placeholders = null;
    } else {
      throw reader.problem(Option.PROFILE, path + " is not Spring Boot's, so it has no profiles.");
    }
  }

  /**
   * What the file means to a broker's clients.
   *
   * @param options for {@code --profile} and {@code --config-format}
   * @param run empty if the file is only being checked
   */
  public static Settings read(
      Path path,
      ClientFormats formats,
      ScenarioDraft options,
      Map<String, String> environment,
      Optional<Scenario> run) {
    ClientConfig file = new ClientConfig(path, options, environment, run);
    if (file.format.isPresent() && !formats.names().contains(file.format.get())) {
      throw (formats.names().isEmpty()
              ? new BadInputException("this broker's files need no such choice.")
              : Names.unknown("format", file.format.get(), formats.names()))
          .at("--" + Option.CONFIG_FORMAT.key());
    }
    return formats.read(file);
  }

  /** What {@code --config} and {@code --jaas-file} give a run. */
  public static Settings forRun(
      OptionReader reader,
      Map<String, String> environment,
      Optional<ClientFormats> formats,
      Scenario run) {
    Optional<Path> file = reader.absolutePath(Option.CONFIG);
    for (Option option : List.of(Option.PROFILE, Option.CONFIG_FORMAT)) {
      if (reader.has(option) && (file.isEmpty() || formats.isEmpty())) {
        throw reader.problem(
            option, "this goes with a --config file of a format that has the choice.");
      }
    }
    Settings settings;
    if (file.isEmpty()) {
      settings = new Settings(List.of());
    } else if (file.get().endsWith(ScenarioBundle.SETTINGS)) {
      settings = ScenarioBundle.settings(file.get());
    } else {
      settings =
          formats
              .map(it -> read(file.get(), it, reader.completed(), environment, Optional.of(run)))
              .orElseGet(() -> asWritten(file.get(), environment));
      FileUse use = settings.files().get(0);
      if (!use.appliesAtAll() && settings.refused().isEmpty()) {
        List<String> written =
            use.keys().stream()
                .filter(key -> key.outcome() != KeyUse.Outcome.DEFAULT)
                .map(KeyUse::key)
                .distinct()
                .toList();
        throw new BadInputException(
            "nothing in %s applies to the clients of %s".formatted(use.file(), run.target())
                + (written.isEmpty()
                    ? ": it has no keys."
                    : ". It has %s. docs/your-settings.md lists the formats that mqlab reads."
                        .formatted(Words.some(written))));
      }
    }
    Optional<Path> jaas = reader.absolutePath(Option.JAAS_FILE);
    if (jaas.isPresent() && (run.startsCluster() || formats.isEmpty())) {
      throw reader.problem(
          Option.JAAS_FILE, "this is for the URL of a cluster that logs in through JAAS.");
    }
    return jaas.map(it -> formats.orElseThrow().login(it))
        .map(settings::overriddenBy)
        .orElse(settings);
  }

  public static void requireHonoured(Settings settings) {
    List<String> refusals = new ArrayList<>();
    for (KeyUse key : settings.refused().stream().limit(MOST_REFUSALS).toList()) {
      String remedy =
          key.name() == null ? "" : " Say what is meant with --set " + key.name() + "=VALUE.";
      refusals.add(
          "%s:%s: %s cannot be honoured: %s%s"
              .formatted(key.file(), key.line(), key.key(), key.why(), remedy));
    }
    if (!refusals.isEmpty()) {
      throw new BadInputException(String.join("\nmqlab: ", refusals));
    }
  }

  /** Every key as a setting of all clients, for a reader that knows no formats. */
  public static Settings asWritten(Path path, Map<String, String> environment) {
    List<FileKey> keys = SettingsFile.read(path);
    FileReading reading = new FileReading(path.toString(), keys);
    for (FileKey key : keys) {
      reading.handOver(
          key,
          Scope.CLIENT,
          key.key(),
          new OptionValue(key.value(), key.place()).expand(environment));
    }
    reading.note("The plug-in was given every key, and does not say which it uses.");
    return reading.finish("client properties", "");
  }

  private void add(String name, FileKey key) {
    FileKey earlier = keys.remove(name);
    keys.put(name, key);
    if (earlier != null) {
      reading.replace(earlier, key);
    }
  }

  @Override
  public Path path() {
    return path;
  }

  @Override
  public List<FileKey> keys() {
    return List.copyOf(keys.values());
  }

  @Override
  public boolean isSprings() {
    return placeholders != null;
  }

  @Override
  public FileReading reading() {
    return reading;
  }

  @Override
  public Optional<Scenario> run() {
    return run;
  }

  @Override
  public Optional<String> format() {
    return format;
  }

  @Override
  public String value(FileKey key) {
    if (placeholders == null) {
      return run.isEmpty()
          ? key.value()
          : new OptionValue(key.value(), key.place()).expand(environment);
    }
    String value = placeholders.fill(key);
    if (!placeholders.defaulted().isEmpty()) {
      reading.note(
          "%s has its default, as nothing here sets %s."
              .formatted(key.key(), Words.list(placeholders.defaulted())));
    }
    return value;
  }

  @Override
  public Path location(FileKey key) {
    String text = value(key);
    if (text.isEmpty() || text.chars().anyMatch(Character::isISOControl)) {
      throw key.problem("must name a file.");
    }
    Path given = Path.of(text.replaceFirst("^(classpath:/?|file:(//)?)", ""));
    Path beside = Path.of(key.file()).resolveSibling(given);
    boolean here = !text.startsWith("classpath:") && (Files.exists(given) || !Files.exists(beside));
    return (here ? given : beside).toAbsolutePath().normalize();
  }

  @Override
  public Optional<String> text(Path file) {
    return Attempts.once(() -> UserFiles.text(file));
  }
}
