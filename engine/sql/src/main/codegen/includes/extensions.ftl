/** The entry points of the statement parser. */
SqlNode WholeQuery() :
{
    final SqlNode query;
}
{
    query = OrderedQueryOrExpr(ExprContext.ACCEPT_QUERY) { return query; }
}

SqlNode WholeExpression() :
{
    final SqlNode expression;
}
{
    expression = Expression(ExprContext.ACCEPT_NON_QUERY) { return expression; }
}

/** Hands the type of a CAST to the parser that also reads the types of columns. */
SqlTypeNameSpec FlinkType() :
{
    final Token before = token;
}
{
    (
        <IDENTIFIER> | <BOOLEAN> | <TINYINT> | <SMALLINT> | <INT> | <INTEGER> | <BIGINT>
    |   <FLOAT> | <REAL> | <DOUBLE> | <DECIMAL> | <DEC> | <NUMERIC> | <ANY>
    |   <CHAR> | <CHARACTER> | <VARCHAR> | <BINARY> | <VARBINARY>
    |   <DATE> | <TIME> | <TIMESTAMP> | <DATETIME> | <ARRAY> | <MAP> | <MULTISET> | <ROW>
    )
    {
        token = before;
        jj_ntk = -1;
        return TypeParser.castTarget(this);
    }
}
