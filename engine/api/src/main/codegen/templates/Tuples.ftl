<@pp.dropOutputFile />
<#list 0..25 as arity>
<@pp.changeOutputFile name="/dev/millrace/api/tuple/Tuple${arity}.java" />
<#assign fields = 0..<arity>
<#assign types><#list fields><<#items as i>T${i}<#sep>, </#items>></#list></#assign>
<#assign parameters><#list fields as i>T${i} f${i}<#sep>, </#list></#assign>
<#assign values><#list fields as i>f${i}<#sep>, </#list></#assign>
<#assign name = "Tuple" + arity>
package dev.millrace.api.tuple;

/** A tuple of ${arity} fields. */
@SuppressWarnings("unchecked")
public class ${name}${types} extends Tuple {
<#list fields as i>
  public T${i} f${i};
</#list>

  public ${name}() {}
<#if arity != 0>

  public ${name}(${parameters}) {
    setFields(${values});
  }

  public static ${types} ${name}${types} of(${parameters}) {
    return new ${name}<>(${values});
  }

  public final void setFields(${parameters}) {
<#list fields as i>
    this.f${i} = f${i};
</#list>
  }
</#if>
<#if arity == 2>

  public Tuple2<T1, T0> swap() {
    return new Tuple2<>(f1, f0);
  }
</#if>

  /** A tuple with the same values. */
  public ${name}${types} copy() {
    return new ${name}${types}(${values});
  }

  @Override
  public int getArity() {
    return ${arity};
  }

  @Override
  public <T> T getField(int position) {
    switch (position) {
<#list fields as i>
      case ${i}: return (T) f${i};
</#list>
      default: throw new IndexOutOfBoundsException(position);
    }
  }

  @Override
  public <T> void setField(T value, int position) {
    switch (position) {
<#list fields as i>
      case ${i} -> f${i} = (T${i}) value;
</#list>
      default -> throw new IndexOutOfBoundsException(position);
    }
  }
}
</#list>
