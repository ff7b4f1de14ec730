package io.mqlab.store.scenario;

import io.mqlab.api.CannotRunException;
import io.mqlab.api.Words;
import io.mqlab.api.scenario.Setting;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Map.Entry;
import java.util.Properties;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.apache.commons.io.file.PathUtils;

/**
 * A scenario with all that it refers to, for another machine. It holds secrets.
 *
 * @param environment the variables that it names
 * @param config the entries of its {@code --config} file
 * @param files by their absolute paths here
 */
public record Portable(
    Draft draft,
    Map<String, String> environment,
    Map<String, String> config,
    Map<String, byte[]> files) {

  private static final int LARGEST_FILE_BYTES = 256 << 20;
  private static final Pattern NAMES_A_FILE =
      Pattern.compile("(?i)[._-](location|store|file|path)$");
  private static final Pattern HIDES_A_FILE =
      Pattern.compile("(?i)\\b(keyTab|ticketCache)\\s*=|\\$\\{(file|dir|directory):|^file:");

  /** Packs the scenario, or refuses one that refers to something that cannot be packed. */
  public static Portable of(Resolved resolved, Map<String, String> environment) {
    Packer packer = new Packer(environment);
    Draft draft = resolved.draft().without(Option.OUT);
    Map<String, String> config = new TreeMap<>();
    for (Entry<Option, Value> option : draft.options().entrySet()) {
      Value value = packer.noteVariables(option.getValue());
      if (option.getKey() == Option.CONFIG) {
        Path file = packer.path(value);
        for (Setting setting : PropertiesFile.asWritten(file)) {
          config.put(
              setting.key(),
              packer.setting(setting.key(), new Value(setting.value(), setting.place())).text());
        }
        draft = draft.with(Option.CONFIG, new Value(file.toString(), value.place()));
      } else if (option.getKey().isPath()) {
        draft = draft.with(option.getKey(), packer.file(value));
      }
    }
    for (Entry<String, Value> setting : draft.settings().entrySet()) {
      draft =
          draft.withSetting(setting.getKey(), packer.setting(setting.getKey(), setting.getValue()));
    }
    return new Portable(draft, packer.variables, config, packer.files);
  }

  /**
   * Writes the files under the folder, each at its whole path, and returns a draft that uses them.
   */
  public Draft unpackInto(Path folder) {
    UnaryOperator<String> moved = text -> files.containsKey(text) ? folder + text : text;
    Draft local = draft;
    try {
      for (Entry<String, byte[]> file : files.entrySet()) {
        Path copy = Path.of(folder + file.getKey());
        PathUtils.createParentDirectories(copy);
        Files.write(copy, file.getValue());
      }
      for (Entry<Option, Value> option : draft.options().entrySet()) {
        Value value = option.getValue();
        if (option.getKey() == Option.CONFIG) {
          Path file = Path.of(folder + value.text());
          Properties properties = new Properties();
          config.forEach((key, text) -> properties.setProperty(key, moved.apply(text)));
          PathUtils.createParentDirectories(file);
          try (Writer out = Files.newBufferedWriter(file)) {
            properties.store(out, null);
          }
        }
        if (option.getKey().isPath()) {
          local = local.with(option.getKey(), new Value(folder + value.text(), value.place()));
        }
      }
    } catch (IOException e) {
      throw new CannotRunException("cannot write the scenario's files in " + folder + ": " + e, e);
    }
    for (Entry<String, Value> setting : draft.settings().entrySet()) {
      Value value = setting.getValue();
      local =
          local.withSetting(setting.getKey(), new Value(moved.apply(value.text()), value.place()));
    }
    return local;
  }

  /** The URL with no credentials, and no query, which could hold some. */
  public static String plainTarget(Resolved resolved) {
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

    Value noteVariables(Value value) {
      Value.REFERENCE
          .matcher(value.text())
          .results()
          .forEach(it -> variables.put(it.group(1), environment.getOrDefault(it.group(1), "")));
      return value;
    }

    Value setting(String name, Value value) {
      String text = noteVariables(value).expand(environment);
      if (HIDES_A_FILE.matcher(text).find()) {
        throw value.problem(
            name
                + " refers to a file that mqlab cannot carry to the workers. Put it on each"
                + " machine, and start the shards there with --shard.");
      }
      return NAMES_A_FILE.matcher(name).find() && !text.isEmpty() ? file(value) : value;
    }

    Value file(Value value) {
      Path file = path(value);
      try {
        if (!Files.isRegularFile(file) || Files.size(file) > LARGEST_FILE_BYTES) {
          throw value.problem(
              "the workers need "
                  + file
                  + ", which must be a file here, of at most "
                  + Words.bytes(LARGEST_FILE_BYTES)
                  + ".");
        }
        files.put(file.toString(), Files.readAllBytes(file));
      } catch (IOException e) {
        throw value.problem("cannot read " + file + ", which the workers need: " + e + ".");
      }
      return new Value(file.toString(), value.place());
    }

    Path path(Value value) {
      return Fields.path(value.expand(environment)).toAbsolutePath().normalize();
    }
  }
}
