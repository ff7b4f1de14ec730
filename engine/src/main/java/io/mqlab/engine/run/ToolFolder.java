package io.mqlab.engine.run;

import io.mqlab.lab.Commands;
import io.mqlab.lab.ScratchFolder;
import io.mqlab.lab.fetch.Cache;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.BooleanSupplier;

/** A private folder in which a Java program of someone else's runs, and which goes with it. */
public final class ToolFolder implements AutoCloseable {
  private final ScratchFolder scratch;

  public ToolFolder(Map<String, String> environment) {
    scratch = ScratchFolder.createIn(Cache.from(environment).folder("data"));
  }

  public Path path() {
    return scratch.path();
  }

  /**
   * Runs a JVM like mqlab's own, whose home and temporary files are in this folder.
   *
   * @param output takes all that it prints
   * @return its exit code; empty if it was killed because {@code stop} came true
   */
  public OptionalInt runJava(List<String> arguments, Path output, BooleanSupplier stop) {
    List<String> java =
        List.of(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:-UsePerfData",
            "-Duser.home=" + path(),
            "-Djava.io.tmpdir=" + path());
    return Commands.runUntil(Commands.join(java, arguments), path(), output, stop);
  }

  @Override
  public void close() {
    scratch.close();
  }
}
