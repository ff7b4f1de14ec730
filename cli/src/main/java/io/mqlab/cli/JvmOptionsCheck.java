package io.mqlab.cli;

/** Does nothing. The launcher runs it to learn whether a JVM starts here, with its flags. */
public final class JvmOptionsCheck {
  private JvmOptionsCheck() {}

  public static void main(String[] arguments) {
    // An agent's threads could keep the JVM alive.
    Runtime.getRuntime().halt(0);
  }
}
