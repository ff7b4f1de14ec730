package io.mqlab.cli.kafkatools;

import io.mqlab.cli.support.Mqlab;
import io.mqlab.lab.fetch.Cache;
import io.mqlab.lab.fetch.Downloads;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Runs the tools of a Kafka release, in a locale that they write their usual output in. */
record StockTools(String version, Path folder) {
  Mqlab.Running start(String tool, String words) throws IOException {
    List<Path> jars =
        new Downloads(Cache.from(System.getenv()), progress -> {}, () -> false)
            .classPath(List.of("org.apache.kafka:kafka-tools:" + version));
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Duser.language=en"));
    command.add("-cp");
    command.add(jars.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator)));
    command.add("org.apache.kafka.tools." + tool);
    command.addAll(List.of(words.split(" ")));
    Path out = Files.createTempFile(folder, "out", ".txt");
    Path err = Files.createTempFile(folder, "err", ".txt");
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
    builder.redirectOutput(out.toFile()).redirectError(err.toFile());
    return new Mqlab.Running(builder.start(), out, err, folder);
  }
}
