package io.mqlab.store.scenario;

import io.mqlab.api.BadInputException;
import io.mqlab.api.Io;
import io.mqlab.api.Words;
import io.mqlab.api.scenario.Setting;
import io.mqlab.api.scenario.Settings;
import io.mqlab.store.run.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Map.Entry;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.apache.commons.io.file.PathUtils;

/**
 * A scenario with all that it refers to, for another machine. It holds secrets.
 *
 * @param environment the variables that it names
 * @param config what its {@code --config} file came to. The file may hold others' secrets, and
 *     stays
 * @param files by their absolute paths here
 */
public record ScenarioBundle(
    ScenarioDraft draft,
    Map<String, String> environment,
    Settings config,
    Map<String, byte[]> files) {

  /** The name of the file that stands for {@code --config} on the other machine. */
  public static final String SETTINGS = "mqlab-carried-settings.json";

  private static final int LARGEST_FILE_BYTES = 256 << 20;
  private static final Pattern NAMES_A_FILE =
      Pattern.compile("(?i)[._-](location|store|file|path)$");
  private static final Pattern HIDES_A_FILE =
      Pattern.compile("(?i)\\b(keyTab|ticketCache)\\s*=|\\$\\{(file|dir|directory):|^file:");

  /** Packs the scenario, or refuses one that refers to something that cannot be packed. */
  public static ScenarioBundle of(ResolvedScenario resolved, Map<String, String> environment) {
    Packer packer = new Packer(environment);
    Option[] clientFiles = Option.having(Option.Trait.CLIENT_FILE).toArray(Option[]::new);
    ScenarioDraft draft = resolved.draft().without(Option.OUT).without(clientFiles);
    Settings settings = resolved.scenario().settings();
    List<Setting> config = new ArrayList<>();
    for (Setting it : settings.all()) {
      if (it.borrowed()) {
        config.add(
            with(it, packer.carry(it.key(), new OptionValue(it.value(), it.place())).text()));
      }
    }
    for (Entry<Option, OptionValue> entry : draft.options().entrySet()) {
      Option option = entry.getKey();
      OptionValue value = packer.noteVariables(entry.getValue());
      if (option.isPath()) {
        UnaryOperator<String> packed = path -> packer.file(value.with(path)).text();
        draft = draft.with(option, value.with(option.mapPaths(value.expand(environment), packed)));
      }
    }
    for (Entry<String, OptionValue> setting : draft.settings().entrySet()) {
      draft =
          draft.withSetting(setting.getKey(), packer.setting(setting.getKey(), setting.getValue()));
    }
    return new ScenarioBundle(
        draft, packer.variables, new Settings(config, settings.files()), packer.files);
  }

  private static Setting with(Setting setting, String value) {
    return new Setting(
        setting.scope(), setting.key(), value, setting.place(), setting.borrowed(), setting.node());
  }

  public static Settings settings(Path carried) {
    try {
      return Json.parse(Files.readString(carried), Settings.class);
    } catch (IOException e) {
      // Its own words could quote a secret.
      throw new BadInputException("cannot read the settings that were carried to " + carried + ".");
    }
  }

  /**
   * Writes the files under the folder, each at its whole path, and returns a draft that uses them.
   */
  public ScenarioDraft unpackInto(Path folder) {
    UnaryOperator<String> moved = text -> files.containsKey(text) ? folder + text : text;
    ScenarioDraft local = draft;
    try {
      for (Entry<String, byte[]> file : files.entrySet()) {
        Path copy = Path.of(folder + file.getKey());
        PathUtils.createParentDirectories(copy);
        Files.write(copy, file.getValue());
      }
      if (!config.files().isEmpty()) {
        List<Setting> here =
            config.all().stream().map(it -> with(it, moved.apply(it.value()))).toList();
        Path file = Files.createDirectories(folder).resolve(SETTINGS);
        Files.writeString(file, Json.line(new Settings(here, config.files())));
        local = local.with(Option.CONFIG, file.toString());
      }
      for (Entry<Option, OptionValue> option : draft.options().entrySet()) {
        OptionValue value = option.getValue();
        if (option.getKey().isPath()) {
          // As if by a flag: the user has trusted any jar among them.
          local = local.with(option.getKey(), option.getKey().mapPaths(value.text(), moved));
        }
      }
    } catch (IOException e) {
      throw Io.failure("write the scenario's files in " + folder, e);
    }
    for (Entry<String, OptionValue> setting : draft.settings().entrySet()) {
      OptionValue value = setting.getValue();
      local = local.withSetting(setting.getKey(), value.with(moved.apply(value.text())));
    }
    return local;
  }

  /** The URL with no credentials, and no query, which could hold some. */
  public static String plainTarget(ResolvedScenario resolved) {
    return resolved.scenario().target().toString().replaceFirst("\\?.*", "");
  }

  @Override
  public String toString() {
    return "a scenario with its secrets";
  }

  private static final class Packer {
    final Map<String, String> variables = new TreeMap<>();
    final Map<String, byte[]> files = new TreeMap<>();
    private final Map<String, String> environment;

    Packer(Map<String, String> environment) {
      this.environment = environment;
    }

    OptionValue noteVariables(OptionValue value) {
      OptionValue.REFERENCE
          .matcher(value.text())
          .results()
          .forEach(it -> variables.put(it.group(1), environment.getOrDefault(it.group(1), "")));
      return value;
    }

    OptionValue setting(String name, OptionValue value) {
      OptionValue expanded = value.with(noteVariables(value).expand(environment));
      OptionValue carried = carry(name, expanded);
      return carried.equals(expanded) && !files.containsKey(carried.text()) ? value : carried;
    }

    /** Packs the file that a setting names, if it does. */
    OptionValue carry(String name, OptionValue value) {
      String text = value.text();
      if (HIDES_A_FILE.matcher(text).find()) {
        throw value.problem(
            name
                + " refers to a file that mqlab cannot carry to the workers. Put it on each"
                + " machine, and start the shards there with --shard.");
      }
      return NAMES_A_FILE.matcher(name).find() && !text.isEmpty() ? file(value) : value;
    }

    OptionValue file(OptionValue value) {
      Path file = OptionReader.path(value.expand(environment)).toAbsolutePath().normalize();
      try {
        if (!Files.isRegularFile(file) || Files.size(file) > LARGEST_FILE_BYTES) {
          throw value.problem(
              "the workers need %s, which must be a file here, of at most %s."
                  .formatted(file, Words.bytes(LARGEST_FILE_BYTES)));
        }
        files.put(file.toString(), Files.readAllBytes(file));
      } catch (IOException e) {
        throw value.problem("cannot read " + file + ", which the workers need: " + e + ".");
      }
      return value.with(file.toString());
    }
  }
}
