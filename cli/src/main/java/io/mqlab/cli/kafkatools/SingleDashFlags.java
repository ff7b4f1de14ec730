package io.mqlab.cli.kafkatools;

import java.util.Map;
import java.util.Stack;
import picocli.CommandLine.IParameterPreprocessor;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;

/** Kafka's consumer and latency tools take {@code -topic} for {@code --topic}. */
@SuppressWarnings("JdkObsolete") // picocli hands over a Stack.
class SingleDashFlags implements IParameterPreprocessor {
  @Override
  public boolean preprocess(
      Stack<String> words, CommandSpec command, ArgSpec none, Map<String, Object> info) {
    words.replaceAll(
        word ->
            word.startsWith("-") && command.optionsMap().containsKey("-" + word.split("=", 2)[0])
                ? "-" + word
                : word);
    return false;
  }
}
