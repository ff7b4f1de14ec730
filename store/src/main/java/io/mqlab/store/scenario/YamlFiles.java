package io.mqlab.store.scenario;

import io.mqlab.api.BadInputException;
import io.mqlab.store.UserFiles;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.Tag;

/** Reads the user's YAML within limits, with errors that quote no value. */
public final class YamlFiles {
  private static final int DEEPEST_NESTING = 8;
  // Where YAML needs a space: in an indent, or after a key.
  private static final Pattern NO_BREAK_SPACE =
      Pattern.compile("(?m)^[ -]*+(?:[\\w.-]++: *+)?\u00a0");

  private YamlFiles() {}

  public static @Nullable Node compose(Path file) {
    return compose(file, UserFiles.text(file));
  }

  public static void refuseNoBreakSpace(String file, String text) {
    Matcher pasted = NO_BREAK_SPACE.matcher(text);
    if (pasted.find()) {
      throw new BadInputException(
              "this line has a no-break space, as text from a web page may. Type a plain one.")
          .at(file + ":" + text.substring(0, pasted.end()).lines().count());
    }
  }

  /** As Kubernetes reads YAML: a date is text, and so is every key. */
  private static final class PlainValues extends SafeConstructor {
    PlainValues(LoaderOptions limits) {
      super(limits);
      yamlConstructors.put(Tag.TIMESTAMP, new ConstructYamlStr());
    }

    @Override
    protected void constructMapping2ndStep(MappingNode node, Map<Object, Object> mapping) {
      for (NodeTuple entry : node.getValue()) {
        if (!(entry.getKeyNode() instanceof ScalarNode key)) {
          throw new YAMLException("a key must be text");
        }
        if (!key.getTag().equals(Tag.MERGE)) {
          key.setTag(Tag.STR);
        }
      }
      super.constructMapping2ndStep(node, mapping);
    }
  }

  /** Any YAML file as maps, lists and plain values. */
  public static Object load(Path file, int deepest) {
    String text = UserFiles.text(file);
    return Objects.requireNonNullElse(
        parse(file, text, deepest, limits -> new Yaml(new PlainValues(limits)).<Object>load(text)),
        "");
  }

  static @Nullable Node compose(Path file, String text) {
    return parse(
        file, text, DEEPEST_NESTING, limits -> new Yaml(limits).compose(new StringReader(text)));
  }

  private static <T> @Nullable T parse(
      Path file, String text, int deepest, Function<LoaderOptions, T> parser) {
    refuseNoBreakSpace(file.toString(), text);
    LoaderOptions limits = new LoaderOptions();
    limits.setNestingDepthLimit(deepest);
    limits.setMaxAliasesForCollections(0);
    limits.setAllowDuplicateKeys(false);
    try {
      return parser.apply(limits);
    } catch (MarkedYAMLException e) {
      // The library's own message quotes the line, which may hold a password.
      String context = e.getContext() == null ? "" : e.getContext() + ", ";
      String problem =
          e.getProblem()
              .replaceFirst(
                  "(?s)(undefined alias|tag handle|but found:) .*",
                  "$1 ...; put the value in single quotes");
      throw new BadInputException("not valid YAML: " + context + problem + ".")
          .at(file + ":" + (e.getProblemMark().getLine() + 1));
    } catch (YAMLException e) {
      throw new BadInputException(file + ": not valid YAML: " + e.getMessage() + ".", e);
    }
  }
}
