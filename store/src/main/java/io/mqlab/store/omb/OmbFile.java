package io.mqlab.store.omb;

import io.mqlab.ability.settings.DriverImport.Entry;
import io.mqlab.api.BadInputException;
import io.mqlab.api.Names;
import io.mqlab.store.scenario.OptionValue;
import io.mqlab.store.scenario.YamlFiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.yaml.snakeyaml.nodes.CollectionNode;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/** One of the OpenMessaging Benchmark's YAML files: keys that have values, as typed. */
record OmbFile(Path path, Map<String, Entry> entries) {
  static OmbFile read(Path path, String what) {
    if (!(YamlFiles.compose(path) instanceof MappingNode root)) {
      throw new BadInputException(
          path + " is not an OpenMessaging " + what + ": it has no lines of 'key: value'.");
    }
    Map<String, Entry> entries = new LinkedHashMap<>();
    Set<String> seen = new HashSet<>();
    for (NodeTuple line : root.getValue()) {
      String place = path + ":" + (line.getKeyNode().getStartMark().getLine() + 1);
      String key = text(line.getKeyNode(), place);
      if (!seen.add(key)) {
        throw new BadInputException("'" + key + "' is given twice.").at(place);
      }
      Node value = line.getValueNode();
      boolean empty = value instanceof CollectionNode<?> items && items.getValue().isEmpty();
      if (!empty && !value.getTag().equals(Tag.NULL)) {
        entries.put(key, new Entry(text(value, place + ": " + shown(key)), place));
      }
    }
    return new OmbFile(path, entries);
  }

  Optional<OptionValue> get(String key) {
    return Optional.ofNullable(entries.get(key))
        .map(entry -> new OptionValue(entry.text(), entry.place() + ": " + key));
  }

  /**
   * The benchmark ignores a key that it does not know, and its forks add some. So only what looks
   * like a slip is refused, and the rest are noted.
   */
  List<String> notesOnKeysBeyond(Collection<String> known) {
    List<String> notes = new ArrayList<>();
    entries.forEach(
        (key, entry) -> {
          if (known.contains(key)) {
            return;
          }
          if (Names.resemblesAny(key, known)) {
            throw Names.unknown("key", key, known).at(entry.place());
          }
          notes.add(
              entry.place() + ": " + shown(key) + " is ignored, as the benchmark ignores it.");
        });
    return notes;
  }

  /** A properties line that has slipped out of its block may hold a password. */
  private static String shown(String key) {
    return key.matches("\\w+") ? "'" + key + "'" : "this key";
  }

  private static String text(Node node, String place) {
    if (node instanceof SequenceNode list) {
      return list.getValue().stream()
          .map(item -> text(item, place))
          .collect(Collectors.joining(","));
    }
    if (!(node instanceof ScalarNode scalar)) {
      throw new BadInputException(
              "mqlab reads a plain value here, a list, or a block of text that starts with '|'.")
          .at(place);
    }
    return scalar.getValue().strip();
  }
}
