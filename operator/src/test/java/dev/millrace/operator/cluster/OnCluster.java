package dev.millrace.operator.cluster;

import org.junit.jupiter.api.extension.AfterTestExecutionCallback;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/** Gives each test a namespace of its own on one shared cluster, or skips it if there is none. */
final class OnCluster implements ExecutionCondition, ParameterResolver, AfterTestExecutionCallback {
  private static final ExtensionContext.Namespace STORE =
      ExtensionContext.Namespace.create(OnCluster.class);

  @Override
  public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
    String reason = Cluster.whyUnavailable();
    if (reason == null) {
      return ConditionEvaluationResult.enabled("There is a cluster.");
    }
    System.err.println(reason);
    return ConditionEvaluationResult.disabled(reason);
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return parameter.getParameter().getType() == TestNamespace.class;
  }

  @Override
  public TestNamespace resolveParameter(ParameterContext parameter, ExtensionContext context) {
    Cluster cluster =
        context
            .getRoot()
            .getStore(STORE)
            .getOrComputeIfAbsent(Cluster.class, key -> Cluster.start(), Cluster.class);
    return context
        .getStore(STORE)
        .getOrComputeIfAbsent(
            TestNamespace.class, key -> cluster.newNamespace(), TestNamespace.class);
  }

  @Override
  public void afterTestExecution(ExtensionContext context) {
    TestNamespace namespace = context.getStore(STORE).get(TestNamespace.class, TestNamespace.class);
    if (namespace != null && context.getExecutionException().isPresent()) {
      System.err.println(namespace.describe());
    }
  }
}
